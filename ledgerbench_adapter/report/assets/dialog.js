// The dialog that shows one question. While open it is one step in the history, which closing takes back.

const dialog = byId("question");
/** Whether the step before the open question is this page. A question's link may come from anywhere. */
let openedHere = false;

/** The view and the parameters in an address such as #question?id=ID. */
function address(hash = location.hash) {
  const [, view, query] = hash.match(/^#?([^?]*)(?:\?(.*))?$/);
  return { view, query, parameters: new URLSearchParams(query) };
}

/** A step's state outlives a reload, and Back and Forward. */
function remember(state, hash) {
  history.replaceState({ ...history.state, ...state }, "", hash);
}

/** Calls `draw` now and at each change of address. It opens or closes the dialog. */
function followAddress(draw) {
  let leaving = false;

  function route() {
    leaving = false;
    const isQuestion = address().view === "question";
    openedHere = isQuestion && (history.state?.openedHere ?? (dialog.open && openedHere));
    remember({ openedHere });
    draw();
  }

  function close() {
    // Going back takes a moment, and a second press must not go back twice.
    if (leaving) return;
    leaving = true;
    if (openedHere) return history.back();
    remember({}, "#");
    route();
  }

  function onClick(event) {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (address(link.hash).view === "question") {
      event.preventDefault();
      if (dialog.open) remember({}, link.hash);
      else history.pushState({ openedHere: true }, "", link.hash);
      route();
    } else if (link.hash === location.hash) {
      // A link to the present address raises no hashchange.
      route();
    }
  }

  window.addEventListener("hashchange", route);
  document.addEventListener("click", onClick);
  byId("close").addEventListener("click", close);
  dialog.addEventListener("cancel", (event) => {
    event.preventDefault();
    close();
  });
  route();
}
