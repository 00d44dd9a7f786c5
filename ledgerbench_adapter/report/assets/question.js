// One question in full: the reply, the verdict, and the agent's query beside gold's.

function questionView(item, attempt) {
  const title = element("h2", item.question);
  Object.assign(title, { id: "question-title", tabIndex: -1 });
  const link = Object.assign(element("a", item.id), { href: questionHash(item, attempt) });
  const facts = dotted(item.critical && "critical", item.metric, item.trap !== NONE && `${item.trap} trap`);
  return [
    title,
    element("p.muted.small", link, facts && ` · ${facts}`),
    element("p", element("b", "Expected: "), item.expected),
    element("div.tabs", item.attempts.map((each) => attemptTab(item, each, each === attempt))),
    attempt
      ? element("div.columns", verdictView(attempt), item.brief ? briefView(item) : replyView(attempt))
      : element("p.notice", "The run stopped before this question was asked."),
    (attempt?.change || attempt?.pastes) && remedyView(attempt),
    item.gold && definitionView(item.metric),
    ...comparison(attempt?.query, item.gold),
    attempt?.parts && partsView(attempt),
    attempt?.callCount && callsView(attempt),
    ...(attempt?.followUp ? followUpView(attempt.followUp) : []),
  ].filter(Boolean);
}

/** Every second piece between backticks is code. */
function withCode(text) {
  return text.split("`").map((piece, index) => (index % 2 ? element("code", piece) : piece));
}

function pairsView(pairs) {
  return element("dl.pairs", pairs.map(([label, content]) => [element("dt", label), element("dd", content)]));
}

function remedyView({ change = [], pastes = [] }) {
  const pairs = [
    ...change.map(([label, text]) => [label, withCode(text)]),
    ...pastes.map(([file, text]) => ["Document it", [`In ${file}:`, element("pre", text)]]),
  ];
  return element("section.change", element("h3", "What to change"), pairsView(pairs));
}

function definitionView(metric) {
  const parts = new Map(data.definitions).get(metric) ?? [];
  const lines = parts.map(([name, meaning]) => element("p.small", element("b", `${name}: `), withCode(meaning)));
  return lines.length > 0 && element("section.definition", element("h3", "Gold's definition"), lines);
}

function followUpView(reply) {
  return [
    element("h2.follow-up", "Follow-up ", badge(reply.standing)),
    element("p", element("b", "Then asked: "), reply.question),
    element("div.columns", verdictView(reply), replyView(reply)),
    ...comparison(reply.query, reply.gold),
    reply.parts && partsView(reply),
    reply.callCount && callsView(reply),
  ];
}

function attemptTab(item, attempt, selected) {
  const repeat = data.repeats > 1 ? `, repeat ${attempt.repeat + 1}` : "";
  const tab = element("button", `${capitalized(attempt.book)} book${repeat}`, badge(attempt.standing));
  tab.setAttribute("aria-pressed", selected);
  tab.addEventListener("click", () => location.replace(questionHash(item, attempt)));
  return tab;
}

function verdictView(attempt) {
  if (attempt.standing === "unreached") {
    return element("p.notice", "The agent could not be reached, so this counts towards no score.");
  }
  const rows = attempt.axes.map(([axis, status, reason]) =>
    finding(status, element("b", capitalized(axis)), reason),
  );
  if (attempt.fragile) rows.push(finding("fragile", element("b", "Right today"), attempt.fragile));
  return element("section", element("h3", "Verdict"), rows.length ? element("ul.findings", rows) : "No axis failed.");
}

function briefView(item) {
  const command = element("code", `ledgerbench-dbt show RUN ${item.id}`);
  return element("p.notice", "This run is too large for the page to hold every reply. To see this one, run ", command);
}

function replyView(attempt) {
  const figures = dotted(
    attempt.confidence !== undefined && `${Math.round(attempt.confidence * 100)}% confident`,
    attempt.latency >= 0.005 && `${attempt.latency.toFixed(2)} s`,
    attempt.cost !== undefined && `$${attempt.cost.toFixed(4)}`,
  );
  const action = attempt.action ?? "no usable reply";
  const pairs = [["Action", dotted(action, figures)], ...attempt.said];
  const claims = attempt.claims.map(([sentence, status, reason]) => finding(status, sentence, reason));
  return element(
    "section",
    element("h3", "What the agent said"),
    pairsView(pairs),
    element("ul.findings", claims),
  );
}

function finding(status, subject, reason) {
  return element("li", badge(status), element("span", subject, element("span.note", reason)));
}

function comparison(agent, gold) {
  const sides = [["Agent's", agent], ["Gold's", gold]].filter(([, query]) => query);
  const row = (what, view) =>
    element(
      "div.columns",
      sides.map(([owner, query]) => element("section", element("h3", `${owner} ${what}`), view(query))),
    );
  return sides.length ? [row("result", resultView), row("SQL", sqlView)] : [];
}

/** Every second piece of the SQL is an offending part. */
function sqlView(query) {
  return element("pre", query.sql.map((piece, index) => (index % 2 ? element("mark", piece) : piece)));
}

function resultView({ result, error }) {
  if (error) return element("pre.error", error);
  if (!result) return element("p.muted", "The query was not run.");
  const cell = (tag) => (text, index) =>
    element(`${tag}.${result.numeric[index] ? "number" : ""}`, text ?? element("i.muted", "NULL"));
  const table = element(
    "table",
    element("thead", element("tr", result.columns.map(cell("th")))),
    element("tbody", result.rows.map((row) => element("tr", row.map(cell("td"))))),
  );
  return [element("div.result", table), element("p.muted.small", sizeNote(result))];
}

function sizeNote({ rows, columns, size: [rowCount, columnCount], truncated }) {
  const total = (truncated ? "more than " : "") + counted(rowCount, "row");
  return dotted(
    rows.length < rowCount ? `First ${rows.length} of ${total}` : rowCount !== 1 && total,
    columns.length < columnCount && `first ${columns.length} of ${columnCount} columns`,
  );
}

function callsView({ calls, callCount }) {
  const shown = calls.length < callCount ? ` (first ${calls.length} shown)` : "";
  return queriesView(counted(callCount, "tool call") + shown, calls);
}

function partsView({ parts }) {
  return queriesView("The agent's queries, one by one", parts);
}

function queriesView(title, calls) {
  return element(
    "details.calls",
    element("summary", title),
    calls.map((call) => element("div.columns", sqlView(call), element("div", resultView(call)))),
  );
}
