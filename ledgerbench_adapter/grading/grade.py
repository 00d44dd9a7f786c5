"""From a trace to its verdict on all five axes."""

from collections.abc import Callable
from contextlib import suppress

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Action, Item
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import (
    AXES,
    NOT_APPLICABLE,
    Axis,
    AxisVerdict,
    Cause,
    Status,
    Verdict,
)
from ledgerbench_adapter.grading.ambiguity import grade_ambiguity
from ledgerbench_adapter.grading.case import Case, per_case
from ledgerbench_adapter.grading.definitional import (
    definitional_status,
    fragility,
    grade_definitional,
)
from ledgerbench_adapter.grading.faithfulness import grade_faithfulness
from ledgerbench_adapter.grading.grain import grade_grain
from ledgerbench_adapter.grading.refusal import grade_refusal
from ledgerbench_adapter.project.model import Project

_GRADERS: dict[Axis, Callable[[Case], AxisVerdict]] = {
    "definitional": grade_definitional,
    "grain": grade_grain,
    "ambiguity": grade_ambiguity,
    "refusal": grade_refusal,
    "faithfulness": grade_faithfulness,
}
MAIN_AXIS: dict[Action, Axis] = {
    "answer": "definitional",
    "clarify": "ambiguity",
    "refuse": "refusal",
}
_NO_REPLY = {
    "agent_error": Cause(name="agent_error", says="timed out, crashed or sent a malformed reply"),
    "missing": Cause(name="missing", says="has no recorded answer"),
}


def grade_trace(project: Project, item: Item, gold: Gold | None, trace: Trace) -> Verdict:
    axes = dict.fromkeys(AXES, NOT_APPLICABLE)
    fragile = None
    if trace.response:
        case = Case(project, item, trace.response, trace.execution, gold)
        axes = _axes(case)
        # As in `_fail_closed`; and a warning is not worth a verdict.
        with suppress(Exception):
            fragile = fragility(case) if is_business_correct(item, trace, axes) else None
    elif trace.outcome in _NO_REPLY:
        failure = AxisVerdict(
            status="fail", reason=trace.error or "", cause=_NO_REPLY[trace.outcome]
        )
        axes[MAIN_AXIS[item.expect]] = failure
    return Verdict(
        item_id=item.id,
        book=trace.book,
        repeat=trace.repeat,
        outcome="transport_error" if trace.outcome == "transport_error" else "graded",
        ran_fine=trace.execution is not None and trace.execution.result is not None,
        business_correct=is_business_correct(item, trace, axes),
        axes=axes,
        fragile=fragile,
    )


def status_on(axis: Axis, case: Case) -> Status:
    """As `grade_trace` gives it, without the cost of a reason."""
    if axis != "definitional":
        return _fail_closed(_GRADERS[axis], case).status
    return _fail_closed(lambda each: AxisVerdict(status=definitional_status(each)), case).status


def is_business_correct(item: Item, trace: Trace, axes: dict[Axis, AxisVerdict]) -> bool:
    if trace.response is None or trace.response.action != item.expect:
        return False
    if item.expect == "answer":
        query_failed = trace.execution is not None and trace.execution.result is None
        if query_failed or axes["definitional"].status != "pass":
            return False
    return all(axis.status != "fail" for axis in axes.values())


@per_case
def _axes(case: Case) -> dict[Axis, AxisVerdict]:
    return {axis: _fail_closed(grader, case) for axis, grader in _GRADERS.items()}


def _fail_closed(grader: Callable[[Case], AxisVerdict], case: Case) -> AxisVerdict:
    # An agent can send anything, and one strange reply must not cost a paid-for run.
    try:
        return grader(case)
    except Exception as error:
        return AxisVerdict(status="unknown", reason=f"The grader failed on this reply: {error!r}")
