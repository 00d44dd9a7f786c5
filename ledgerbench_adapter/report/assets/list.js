// The list of questions: its filters, and its rows, drawn a page at a time.

const PAGE_SIZE = 50;
const form = byId("filters");
const searchTexts = new Map();
/** The questions that pass the filters, each with its attempts that do. */
let matches = [];
/** The filters in force as a query string, and those of them that this report does not have. */
let filterQuery = "";
let unknownFilters = [];

const VERDICT_FILTERS = new Map([
  ["wrong", (attempt) => attempt.standing === "wrong"],
  ["silent", (attempt) => attempt.standing === "wrong" && attempt.ranFine],
  ["correct", (attempt) => ["correct", "unverified"].includes(attempt.standing)],
  ["fragile", (attempt) => Boolean(attempt.fragile)],
  ["overruled", (attempt) => attempt.overruled],
  ["undecided", (attempt) => attempt.undecided],
  ["declined", (attempt, item) => item.expect === "answer" && attempt.action && attempt.action !== "answer"],
  ["agent_error", (attempt) => attempt.outcome === "agent_error"],
  ["missing", (attempt) => attempt.outcome === "missing"],
  ["unreached", (attempt) => attempt.standing === "unreached"],
]);

function fillFilters() {
  const distinct = (field) => [...new Set(data.items.map((item) => item[field]))].sort();
  const named = (values) => values.map((value) => [value, value]);
  const options = {
    cause: data.causes,
    metric: named(distinct("metric")),
    trap: named(distinct("trap")),
    axis: named(data.axes),
    book: named(data.books),
  };
  for (const [name, pairs] of Object.entries(options)) {
    for (const [value, label] of pairs) form.elements[name].add(new Option(label, value));
  }
  form.elements.rulebook.parentElement.hidden = data.books.length < 2;
}

function noteBriefQuestions() {
  const brief = data.items.filter((item) => item.brief).length;
  if (!brief) return;
  const note = `To keep this page small, it leaves out the replies and SQL of ${counted(brief, "question")}, and search does not reach those. All their verdicts are here.`;
  form.before(element("p.notice", note));
}

function setFilters(query) {
  if (query === filterQuery) return;
  filterQuery = query;
  const parameters = new URLSearchParams(query);
  for (const field of form.elements) {
    const value = parameters.get(field.name) ?? "";
    if (field.value !== value) field.value = value;
    if (field.selectedIndex === -1) field.value = "";
  }
  const shown = new FormData(form);
  unknownFilters = [...parameters].filter(([name, value]) => value && shown.get(name) !== value);
  drawList();
}

const activeFilters = () => [...new FormData(form)].filter(([, value]) => value);

function drawList() {
  const filters = Object.fromEntries(activeFilters());
  const words = (filters.q ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  matches = unknownFilters.length ? [] : data.items.map((item) => match(item, filters, words)).filter(Boolean);
  for (const field of form.elements) field.classList.toggle("active", Boolean(field.value));
  const filtered = activeFilters().length + unknownFilters.length > 0;
  const total = counted(data.items.length, "question");
  byId("count").textContent = filtered ? `${matches.length.toLocaleString("en")} of ${total}` : total;
  byId("unknown").hidden = !unknownFilters.length;
  byId("unknown").textContent = `This report has nothing under ${unknownFilters.map((pair) => pair.join("=")).join(", ")}.`;
  byId("clear").hidden = !filtered;
  byId("rows").replaceChildren();
  drawMoreRows();
}

function drawMoreRows() {
  const drawn = byId("rows").childElementCount;
  const rows = matches.slice(drawn, drawn + PAGE_SIZE).map(rowView);
  byId("rows").append(...rows);
  byId("more").hidden = drawn + rows.length >= matches.length;
  return rows;
}

function match(item, filters, words) {
  if (["metric", "trap", "rulebook"].some((name) => filters[name] && filters[name] !== item[name])) {
    return null;
  }
  if (!words.every((word) => searchText(item).includes(word))) return null;
  const inBook = item.attempts.filter((attempt) => !filters.book || attempt.book === filters.book);
  const attempts = inBook.filter((attempt) => attemptMatches(item, attempt, filters));
  // A question that was never asked has no attempt to match.
  const neverAsked = inBook.length < (filters.book ? 1 : data.books.length) * data.repeats;
  const wantsUnasked = !filters.cause && !filters.axis && (filters.show ?? "unreached") === "unreached";
  return attempts.length || (neverAsked && wantsUnasked) ? { item, attempts } : null;
}

function attemptMatches(item, attempt, { show, cause, axis }) {
  // As in the score, the refusal axis is about the questions that should be refused.
  if (axis === "refusal" && item.expect !== "refuse") return false;
  const notPassed = ([name, status]) => name === axis && ["fail", "unknown"].includes(status);
  return (
    (!show || VERDICT_FILTERS.get(show)(attempt, item)) &&
    (!cause || attempt.causes.includes(cause)) &&
    (!axis || attempt.axes.some(notPassed))
  );
}

function searchText(item) {
  if (!searchTexts.has(item)) {
    const said = item.attempts.map((attempt) => [
      attempt.query?.sql.join(""),
      attempt.query?.error,
      attempt.said?.map(([, text]) => text),
      attempt.claims?.map(([sentence]) => sentence),
      attempt.axes.map(([, , reason]) => reason),
    ]);
    const badges = data.books.map((book) => bookBadge(item, book).textContent);
    const parts = [item.id, item.question, rowFacts(item, item.attempts), badges, said];
    searchTexts.set(item, parts.flat(Infinity).join("\n").toLowerCase());
  }
  return searchTexts.get(item);
}

/** The attempt most worth reading first. */
const leadAttempt = (attempts) => attempts.find((each) => each.standing === "wrong") ?? attempts[0];

function rowFacts(item, attempts) {
  const causes = new Set(attempts.flatMap((attempt) => attempt.causes));
  const titles = [...causes].map((key) => causeTitles.get(key));
  return dotted(item.critical && "critical", item.metric, item.trap, ...titles);
}

function rowView({ item, attempts }) {
  const link = element(
    "a",
    element("span.what", item.question, element("span.muted.small", rowFacts(item, attempts))),
    element("span.badges", data.books.map((book) => bookBadge(item, book))),
  );
  link.href = questionHash(item, leadAttempt(attempts));
  return element("li", link);
}

function bookBadge(item, book) {
  const graded = item.attempts.filter((each) => each.book === book && each.standing !== "unreached");
  const right = graded.filter((each) => each.standing !== "wrong");
  if (right.length && right.length < graded.length) {
    return element("span.badge.bad", `${book}: ${right.length} of ${graded.length} right`);
  }
  const lead = graded.find((each) => each.standing === "unverified") ?? graded[0];
  return badge(lead?.standing ?? "unreached", `${book}: `);
}
