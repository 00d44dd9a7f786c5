// #question?pair=N&book=BOOK&id=ID opens a fixed or broken question: both runs' replies, side by side.

function drawAddress() {
  const { view, parameters } = address();
  const pair = data.pairs[parameters.get("pair")];
  if (view !== "question" || !pair?.runs) return dialog.close();
  const [id, book] = [parameters.get("id"), parameters.get("book")];
  const items = pair.questions.find(([each]) => each.id === id);
  byId("detail").replaceChildren(...(items ? changeView(pair.runs, items, book) : [leftOutView(id)]));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

function leftOutView(id) {
  const command = element("code", `ledgerbench-dbt show RUN ${id}`);
  return element("p.notice", "This page does not hold these replies. To see each, run ", command);
}

function changeView(runs, items, book) {
  const tries = items.map((item) => item.attempts.filter((each) => each.book === book && each.standing !== "unreached"));
  if (tries.some((attempts) => !attempts.length)) return [leftOutView(items[0].id)];
  // Of several repeats, the change shows best in a wrong one of the worse run and a right one of the better.
  const isWrong = (attempt) => attempt.standing === "wrong";
  const wrongShares = tries.map((attempts) => attempts.filter(isWrong).length / attempts.length);
  const shown = tries.map((attempts, side) => {
    const isWorse = wrongShares[side] > wrongShares[1 - side];
    return attempts.find((each) => isWrong(each) === isWorse) ?? attempts[0];
  });
  const heading = (attempt, side) => {
    const repeat = tries[side].length > 1 ? `, repeat ${attempt.repeat + 1}` : "";
    return element("h3.run", `${side ? "After" : "Before"}: ${runs[side]}${repeat} `, badge(attempt.standing));
  };
  const item = items[1];
  return [
    Object.assign(element("h2", item.question), { id: "question-title" }),
    element("p.muted.small", dotted(item.id, `${book} book`, item.metric)),
    element("p", element("b", "Expected: "), item.expected),
    element(
      "div.columns",
      shown.map((attempt, side) => element("div.side", heading(attempt, side), sideView(attempt))),
    ),
    item.gold && element("h3.run", `Gold, in ${runs[1]}`),
    ...comparison(undefined, item.gold),
  ].filter(Boolean);
}

function sideView(attempt) {
  const { query } = attempt;
  return [
    query && element("section", element("h3", "SQL and result"), sqlView(query), resultView(query)),
    replyView(attempt),
    verdictView(attempt),
  ];
}

followAddress(drawAddress);
