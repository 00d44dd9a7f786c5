"""The verdicts that a stated value and a result share."""

from collections.abc import Sequence

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause
from ledgerbench_adapter.grading.reconcile import select_columns
from ledgerbench_adapter.grading.showing import show_result

NO_ANSWER = Cause(name="no_answer", says="gives no usable answer")
SEVERAL = Cause(name="several_candidates", says="offers several candidate answers")
MISLABELLED = Cause(name="mislabelled", says="gives the right number under the wrong words")


def passed(gold: Gold) -> AxisVerdict:
    reason = f"The answer matches gold: {show_result(gold.result)}."
    return AxisVerdict(status="pass", reason=reason)


def failed(reason: str, cause: Cause) -> AxisVerdict:
    return AxisVerdict(status="fail", reason=reason, cause=cause)


def too_rough(says: str) -> AxisVerdict:
    reason = f"The answer is rounded so far that it fits gold, and also a query that {says}."
    return AxisVerdict(status="unknown", reason=reason)


def only(gold: Gold, columns: Sequence[int]) -> Gold:
    """Gold and its mistakes, cut down to some columns."""
    mistakes = tuple(
        mistake.model_copy(update={"result": select_columns(mistake.result, columns)})
        for mistake in gold.mistakes
        if mistake.result is not None and len(mistake.result.columns) == len(gold.roles)
    )
    roles = tuple(gold.roles[column] for column in columns)
    result = select_columns(gold.result, columns)
    return gold.model_copy(update={"result": result, "roles": roles, "mistakes": mistakes})
