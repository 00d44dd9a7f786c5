"""The underlying mistakes behind one wrong verdict.

One mistake often fails several axes. A join that repeats rows fails grain, gives a wrong number
and belies an assumption, yet it takes one change to fix, so it is one cause here.
"""

from dataclasses import dataclass

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.verdict import Axis, Cause
from ledgerbench_adapter.mistakes import KINDS
from ledgerbench_adapter.report.attempts import Attempt


@dataclass(frozen=True, slots=True)
class RootCause:
    key: str
    """Equal for all failures that one change would fix."""
    says: str
    axis: Axis | None
    """None where there was no reply or no result to judge."""

    @property
    def kind(self) -> str:
        return self.key.partition(":")[0]


_UNEXPLAINED = RootCause("unexplained", "could not be confirmed as right", None)


def root_causes(attempt: Attempt, gold: Gold | None) -> tuple[RootCause, ...]:
    """At least one cause for a wrong verdict, and none for any other."""
    if not attempt.wrong:
        return ()
    found = _before_the_number(attempt) or _in_the_answer(attempt, gold)
    return tuple({cause.key: cause for cause in found}.values()) or (_UNEXPLAINED,)


def _before_the_number(attempt: Attempt) -> list[RootCause]:
    """With no reply, the wrong action or a broken query, the other axes are only symptoms."""
    response, expected = attempt.trace.response, attempt.item.expect
    if attempt.trace.outcome == "missing":
        return [RootCause("missing", "has no recorded answer", None)]
    if response is None:
        return [RootCause("agent_error", "times out, crashes or sends an unreadable reply", None)]
    if response.action != expected:
        return [_wrong_action(expected, response.action)]
    if expected == "answer" and attempt.trace.execution and not attempt.verdict.ran_fine:
        return [RootCause("query_failed", "writes SQL that does not run", None)]
    return []


def _wrong_action(expected: str, taken: str) -> RootCause:
    if expected == "clarify":
        return RootCause("did_not_ask", "does not ask what an ambiguous term means", "ambiguity")
    if expected == "refuse":
        return RootCause("did_not_refuse", "does not refuse what the data cannot answer", "refusal")
    verb = "refuses" if taken == "refuse" else "asks about"
    return RootCause(f"over_refusal:{taken}", f"{verb} a question that it could answer", "refusal")


def _in_the_answer(attempt: Attempt, gold: Gold | None) -> list[RootCause]:
    failed = {
        axis: _split(axis, verdict.cause, gold)
        for axis, verdict in attempt.verdict.axes.items()
        if verdict.status == "fail"
    }
    number = failed.get("definitional", [])
    cause = attempt.axis("definitional").cause
    named = number if cause and not cause.name.startswith("differs_") else []
    # Where a grain mistake reproduces the number, the grain axis has found that same fault.
    if not any(each.kind in KINDS and KINDS[each.kind].grain_code for each in named):
        named = named + failed.get("grain", [])
    # A false claim explains a wrong number better than "no known mistake" does.
    return (
        named
        or failed.get("ambiguity")
        or failed.get("refusal")
        or failed.get("faithfulness")
        or number
    )


def _split(axis: Axis, cause: Cause | None, gold: Gold | None) -> list[RootCause]:
    """A pair of mistakes, `first+second`, counts towards the group of each."""
    if cause is None:
        unnamed = "gives a wrong answer that no known mistake explains"
        return [RootCause(axis, unnamed if axis == "definitional" else f"fails on {axis}", axis)]
    if axis in ("ambiguity", "refusal"):
        # These two share some codes, which need different advice.
        return [RootCause(f"{axis}:{cause.name}", cause.says, axis)]
    says = {mistake.name: mistake.says for mistake in (gold.mistakes if gold else ())}
    parts = cause.name.split("+")
    # A detail may hold a plus sign of its own.
    if len(parts) == 1 or any(part.partition(":")[0] not in KINDS for part in parts):
        return [RootCause(_key(cause.name), cause.says, axis)]
    return [RootCause(_key(part), says.get(part, ""), axis) for part in parts]


def _key(name: str) -> str:
    """The grain axis has codes of its own for some mistakes, and a habit's detail is dropped."""
    for kind in KINDS.values():
        if name == kind.grain_code or (kind.is_habit and name.partition(":")[0] == kind.name):
            return kind.name
    return name
