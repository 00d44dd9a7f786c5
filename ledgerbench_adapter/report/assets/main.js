// The address is the state: #questions?FILTERS narrows the list, #question?id=ID opens one question.

const itemsById = new Map(data.items.map((item) => [item.id, item]));
let openItem = null;
/** The address under the open question. Coming back to it moves neither the page nor the focus. */
let pageHash = null;

function drawAddress() {
  const { view, query, parameters } = address();
  // An address without filters, such as the heat map's, keeps those of its step in the history.
  const linked = view === "questions" ? query : parameters.get("within");
  setFilters(linked ?? history.state?.filters ?? filterQuery);
  const isList = view === "questions";
  remember({ filters: filterQuery }, isList && filterQuery ? `#questions?${filterQuery}` : undefined);
  if (view === "question") return openQuestion(parameters);
  if (dialog.open && location.hash === pageHash) return dialog.close();
  pageHash = location.hash;
  dialog.close();
  if (isList) {
    byId("questions").scrollIntoView();
    byId("questions-title").focus({ preventScroll: true });
  }
}

function openQuestion(parameters) {
  const item = itemsById.get(parameters.get("id"));
  if (!item) return location.replace(`#questions?${new URLSearchParams({ q: parameters.get("id") ?? "" })}`);
  const book = parameters.get("book");
  const repeat = Number(parameters.get("repeat") ?? 1) - 1;
  const attempt =
    item.attempts.find((each) => each.book === book && each.repeat === repeat) ??
    leadAttempt(item.attempts);
  const switchedTab = dialog.open && item === openItem;
  openItem = item;
  byId("detail").replaceChildren(...questionView(item, attempt));
  const place = placeInList();
  byId("place").textContent = place < 0 ? "" : `${place + 1} of ${matches.length}`;
  byId("previous").disabled = place <= 0;
  byId("next").disabled = place < 0 || place === matches.length - 1;
  // Focus stays on Previous or Next, so that pressing it again goes on.
  const stepping = document.activeElement.matches("dialog[open] .toolbar :enabled");
  if (!dialog.open) dialog.showModal();
  if (switchedTab) return dialog.querySelector('[aria-pressed="true"]')?.focus();
  dialog.scrollTop = 0;
  if (!stepping) byId("question-title").focus();
}

const placeInList = () => matches.findIndex(({ item }) => item === openItem);

function step(by) {
  const place = placeInList();
  const target = place >= 0 && matches[place + by];
  if (target) location.replace(questionHash(target.item, leadAttempt(target.attempts)));
}

function onFilterInput() {
  setFilters(String(new URLSearchParams(activeFilters())));
  pageHash = `#questions?${filterQuery}`;
  remember({ filters: filterQuery }, pageHash);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  if (dialog.open && event.key === "j") step(1);
  if (dialog.open && event.key === "k") step(-1);
  if (!dialog.open && event.key === "/") {
    event.preventDefault();
    form.elements.q.focus();
  }
}

function onClick({ target }) {
  if (target.matches(".show-all")) {
    const card = target.closest(".folded");
    card.classList.remove("folded");
    card.querySelector(".extra :is(summary, a)").focus({ preventScroll: true });
  }
}

document.body.classList.add("scripted");
document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick);
form.addEventListener("input", onFilterInput);
form.addEventListener("submit", (event) => event.preventDefault());
byId("previous").addEventListener("click", () => step(-1));
byId("next").addEventListener("click", () => step(1));
byId("more").addEventListener("click", () => drawMoreRows()[0].firstChild.focus());
fillFilters();
noteBriefQuestions();
drawList();
followAddress(drawAddress);
