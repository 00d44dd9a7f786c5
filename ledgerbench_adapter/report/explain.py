"""Plain words for one question and one attempt, shared by the page and the terminal."""

from collections.abc import Iterable

from ledgerbench_adapter.english.phrasing import counted
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.summary import Summary
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import AXES, Claim
from ledgerbench_adapter.report.attempts import Attempt


def expectation(item: Item) -> str:
    """What a right reply does."""
    if item.expect == "clarify":
        readings = f": {' or '.join(item.readings)}" if item.readings else ""
        return f"Ask what “{item.term}” means{readings}."
    if item.expect == "refuse":
        return f"Refuse, and name what is missing: {item.missing}."
    recipe = item.gold
    if recipe is None or recipe.metric is None:
        return "Answer with the result of gold's SQL."
    parts = [
        f"Answer with {recipe.metric}",
        f"by {', '.join(recipe.group_by)}" if recipe.group_by else "",
        f"(top {recipe.top})" if recipe.top else "",
        f"from {recipe.start}" if recipe.start else "",
        f"up to and including {recipe.end}" if recipe.end else "",
        f"where {' and '.join(recipe.where)}" if recipe.where else "",
    ]
    return " ".join(filter(None, parts)) + "."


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
    said = [
        ("Stated value", response and response.value),
        ("Asked", response and response.clarifying_question),
        ("Refused because", response and response.refusal_reason),
        ("Error", trace.error),
        ("Raw reply", trace.raw_reply),
    ]
    return [(label, text) for label, text in said if text]


def claims_of(attempt: Attempt) -> list[Claim]:
    """The claims as judged. Where the graders judged none, the assumptions as stated."""
    stated = attempt.trace.response.assumptions if attempt.trace.response else ()
    judged = [claim for axis in AXES for claim in attempt.axis(axis).claims]
    return judged or [Claim(sentence=sentence, status="not_checkable") for sentence in stated]


def marked_sql(attempt: Attempt, limit: int) -> list[str]:
    """The agent's SQL in pieces, of which every second one is an offending part."""
    sql = (attempt.trace.response and attempt.trace.response.sql) or ""
    spans = (span for axis in AXES for span in attempt.axis(axis).spans)
    pieces = _cut(sql[:limit], spans)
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
        if start >= end:
            continue
        if len(edges) > 1 and start <= edges[-1]:
            edges[-1] = max(edges[-1], end)
        else:
            edges += [start, end]
    return [text[start:end] for start, end in zip(edges, [*edges[1:], len(text)], strict=True)]
