// The run's data, and the one way in which it enters the page: as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const causeTitles = new Map(data.causes);
const NONE = "(none)";

const STATUSES = {
  correct: ["correct", "good"],
  fragile: ["fragile", "doubt"],
  unverified: ["unverified", "doubt"],
  wrong: ["wrong", "bad"],
  unreached: ["not graded", ""],
  no_gold: ["no gold", "doubt"],
  pass: ["pass", "good"],
  fail: ["fail", "bad"],
  unknown: ["undecided", "doubt"],
  na: ["n/a", ""],
  supported: ["supported", "good"],
  contradicted: ["contradicted", "bad"],
  not_checkable: ["not checked", "doubt"],
  no_claim: ["no claim", ""],
};

/** element("p.muted", "text", child, [children]). Empty children are left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

function badge(status, prefix = "") {
  const [label, tone] = STATUSES[status];
  return element(`span.badge.${tone}`, prefix + label);
}

const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const dotted = (...parts) => parts.filter((part) => part && part !== NONE).join(" · ");

function questionHash(item, attempt) {
  const parameters = new URLSearchParams({ id: item.id });
  if (attempt) parameters.set("book", attempt.book);
  if (attempt?.repeat) parameters.set("repeat", attempt.repeat + 1);
  return `#question?${parameters}`;
}
