"""Plain words for questions, attempts, figures and comparisons, shared by pages and terminal."""

import re
from collections.abc import Iterable

from ledgerbench_adapter.books.rulebook import conditions_of, metric_rules, sentence, with_inputs
from ledgerbench_adapter.english.periods import GRAINS
from ledgerbench_adapter.english.phrasing import clip, counted
from ledgerbench_adapter.formats.comparison import (
    BookDifference,
    Change,
    CommonFailure,
    Pair,
)
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.formats.summary import BookSummary, Score, Summary
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import AXES, Claim
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.gold.compose import accumulated
from ledgerbench_adapter.project.dimensions import time_dimension_of
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.report.attempts import Attempt

_REFERENCE = re.compile(r"""\{\{[^}]*?['"](\w+)['"].*?\}\}""")
_TIMES = ("metric_time", *GRAINS)
FINDINGS = {
    "better": "better, beyond noise",
    "worse": "worse, beyond noise",
    "within_noise": "within noise",
}


def expectation(item: Item, project: Project) -> str:
    """What a right reply does."""
    if item.expect == "clarify":
        readings = f": {' or '.join(item.readings)}" if item.readings else ""
        return f"Ask what “{item.term}” means{readings}."
    if item.expect == "refuse":
        return f"Refuse, and name what is missing: {item.missing}."
    recipe = item.gold
    if recipe is None or recipe.metric is None or recipe.related:
        return "Answer with the result of gold's SQL."
    metric = project.metrics.get(recipe.metric)

    def tests(filters: tuple[str, ...]) -> str:
        found = conditions_of(project, metric, filters) if metric else []
        return " and ".join(found or (_REFERENCE.sub(r"\1", each) for each in filters))

    parts = [
        f"Answer with {recipe.metric}",
        f"by {', '.join(recipe.group_by)}" if recipe.group_by else "",
        f"(top {recipe.top})" if recipe.top else "",
        _days(recipe, project),
        f"where {tests(recipe.where)}" if recipe.where else "",
        f"as the share where {tests(recipe.share_where)}" if recipe.share_where else "",
        f"as growth on {recipe.growth_over} earlier" if recipe.growth_over else "",
    ]
    return " ".join(filter(None, parts)).replace("`", "") + "."


def _days(recipe: Recipe, project: Project) -> str:
    """Those whose rows count. A cumulative metric's start is its own, not the recipe's."""
    if recipe.period and not project.as_of:
        return f"for {recipe.period}"
    days = project.days_of(recipe)
    metric = project.metrics.get(recipe.metric or "")
    parts = [each for each in with_inputs(project, [metric] if metric else []) if each.measure]
    times = [time_dimension_of(project, each.measure) for each in parts if each.measure]
    is_by_time = any(name.rpartition("__")[2] in _TIMES for name in recipe.group_by)
    if days.end and not is_by_time:
        spans = {
            accumulated(each, days.end, (time and time.granularity) or "day")
            if each.type == "cumulative"
            else days
            for each, time in zip(parts, times, strict=True)
        }
        if len(spans) > 1 and days not in spans:
            return f"on {days.end}"
        days = spans.pop() if len(spans) == 1 else days
    ends = {"from": days.start, "up to and including": days.end}
    return " ".join(f"{words} {day}" for words, day in ends.items() if day)


def definition(name: str | None, project: Project) -> list[tuple[str, str]]:
    """A metric and then those that it is made from, each with what it means."""
    if (metric := project.metrics.get(name or "")) is None:
        return []
    parts = sorted(with_inputs(project, [metric]), key=lambda each: each is not metric)
    return [
        (each.name, " ".join([sentence(each.description), *metric_rules(project, each)]).strip())
        for each in parts
    ]


def standing(attempt: Attempt) -> str:
    if not attempt.graded:
        return "unreached"
    if attempt.wrong:
        return "wrong"
    return "unverified" if attempt.undecided else "correct"


def follow_up_standing(follow_up: Attempt) -> str:
    return "no_gold" if follow_up.lacks_gold else standing(follow_up)


def own_words(trace: Trace) -> list[tuple[str, str]]:
    """What the agent said, other than its SQL and assumptions, each with a label."""
    response = trace.response
    asked = response.metric_query if response else None
    said = [
        ("Message", response and response.text),
        ("Read as", response and _reading(response)),
        ("Stated value", response and response.value),
        ("Metric query", asked and asked.model_dump_json(exclude_defaults=True)),
        ("Asked", response and _unless_read(response, "clarifying_question")),
        ("Refused because", response and _unless_read(response, "refusal_reason")),
        ("Error", trace.error),
        ("Raw reply", trace.raw_reply),
    ]
    return [(label, text) for label, text in said if text]


def _unless_read(response: Response, name: str) -> str | None:
    """Words that were read from the message would only repeat it."""
    return None if name in response.from_text else getattr(response, name)


def _reading(response: Response) -> str | None:
    """What was taken from a message. Those parts are shown as any response's are."""
    if not response.from_text:
        return None
    kind = {"answer": "An answer", "clarify": "A clarifying question", "refuse": "A refusal"}
    parts = {"value": "stated value", "sql": "SQL", "queries": "queries", "assumptions": "claims"}
    read = ", ".join(label for name, label in parts.items() if name in response.from_text)
    return f"{kind[response.action]}." + (f" Taken from the message: {read}." if read else "")


def claims_of(attempt: Attempt) -> list[Claim]:
    """The claims as judged. Where the graders judged none, the assumptions as stated."""
    stated = attempt.trace.response.assumptions if attempt.trace.response else ()
    judged = [claim for axis in AXES for claim in attempt.axis(axis).claims]
    return judged or [Claim(sentence=each, status="not_checkable") for each in stated]


def marked_sql(attempt: Attempt, limit: int) -> list[str]:
    """The agent's SQL in pieces, of which every second one is at fault, or empty for a gap."""
    sql = (attempt.trace.response and attempt.trace.response.sql) or ""
    spans = {span for axis in AXES for span in attempt.axis(axis).spans}
    pieces = _cut(sql[:limit], (each for each in spans if each[0] < limit))
    if len(sql) > limit:
        pieces[-1] += "…"
    return pieces


def caveats(summary: Summary) -> list[tuple[str, str]]:
    """What the scores leave out or rest on, each with the report's filter that lists it."""
    books = summary.books.values()
    unverified = sum(book.scores["unverified"].count for book in books)
    undecided = sum(book.undecided for book in books)
    fragile = sum(book.scores["fragile"].count for book in books if "fragile" in book.scores)
    counts = [
        ("fragile", fragile, "right but fragile: other rows could make the query wrong"),
        ("undecided", undecided, f"with an undecided axis ({unverified:,} otherwise right)"),
        ("overruled", sum(book.overruled for book in books), "overruled in review"),
        ("missing", sum(book.missing for book in books), "wrong for lack of a recorded answer"),
        (
            "agent_error",
            sum(book.agent_errors for book in books),
            "wrong for lack of a usable reply",
        ),
    ]
    return [(name, f"{counted(count, 'verdict')} {what}") for name, count, what in counts if count]


def _cut(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    edges = [0]
    for start, end in sorted((max(start, 0), min(end, len(text))) for start, end in spans):
        if start > end:
            continue
        # A gap may lie at the very end of a clause that is marked too.
        if len(edges) > 1 and start < edges[-1] + (start < end):
            edges[-1] = max(edges[-1], end)
        else:
            edges += [start, end]
    return [text[start:end] for start, end in zip(edges, [*edges[1:], len(text)], strict=True)]


def repeat_scores(book: BookSummary) -> list[tuple[str, Score]]:
    if book.repeats is None:
        return []
    k = book.repeats.k
    return [
        (f"mean of {k} repeats", book.repeats.mean),
        (f"pass@{k}", book.repeats.pass_at_k),
        (f"pass^{k}", book.repeats.pass_every_time),
    ]


def follow_up_scores(book: BookSummary) -> list[tuple[str, Score]]:
    return [("right after follow-up", book.follow_ups.business_correct)] if book.follow_ups else []


def repeat_notes(summary: Summary) -> list[str]:
    count = sum(book.repeats.left_out for book in summary.books.values() if book.repeats)
    note = f"The repeat figures leave out {counted(count, 'question')} with an ungraded repeat."
    return [note] if count else []


def follow_up_notes(summary: Summary) -> list[str]:
    books = [book.follow_ups for book in summary.books.values() if book.follow_ups]
    counts = [
        (sum(book.no_gold for book in books), "had no gold"),
        (sum(book.transport_errors for book in books), "could not reach the agent"),
    ]
    return [f"Not scored: {counted(n, 'follow-up')} that {why}." for n, why in counts if n]


def tolerance_notes(summary: Summary) -> list[str]:
    if summary.tolerance is None:
        return []
    return [f"Graded with a tolerance of {summary.tolerance:g} in place of each question's own."]


def resume_notes(summary: Summary) -> list[str]:
    # A budget covers a run's earlier attempts too, so the same one would stop it again at once.
    budget = " and a larger budget" if summary.status == "over_budget" else ""
    return [] if summary.complete else [f"Continue the run with --resume{budget}."]


def warehouse_queries(summary: Summary) -> str:
    return counted(summary.warehouse_queries, "warehouse query", "warehouse queries")


def evidence(difference: BookDifference) -> str:
    p_value = difference.adjusted_p_value
    return (
        f"{len(difference.broke):,} broke and {len(difference.fixed):,} fixed, of "
        f"{counted(difference.paired, 'question')}; "
        + ("p < 0.001" if p_value < 0.001 else f"p = {p_value:.3g}")
    )


def left_out(pair: Pair) -> str:
    parts = [
        f"{counted(pair.unshared, 'item')} not the same in both runs" if pair.unshared else "",
        f"{counted(pair.ungraded, 'question')} not graded in both" if pair.ungraded else "",
    ]
    return f"Left out: {'; '.join(filter(None, parts))}." if any(parts) else ""


def detail(entry: Change | CommonFailure) -> str:
    """What went wrong and, where there were repeats, how often."""
    cause = clip(entry.cause, 200)
    if isinstance(entry, CommonFailure):
        return cause
    if (entry.after.share or 0) > (entry.before.share or 0):
        cause = f"was: {cause}"
    if entry.before.total == entry.after.total == 1:
        return cause
    before, after = (f"{side.count} of {side.total}" for side in (entry.before, entry.after))
    return f"right {before}, then {after}; {cause}"
