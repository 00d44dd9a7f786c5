"""Shares and their intervals, over any set of attempts."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from math import sqrt
from statistics import NormalDist

from ledgerbench_adapter.formats.summary import Score
from ledgerbench_adapter.formats.verdict import Axis
from ledgerbench_adapter.report.attempts import Attempt

_Z = NormalDist().inv_cdf(0.975)


def score(attempts: Sequence[Attempt], counts: Callable[[Attempt], bool]) -> Score:
    """The share of these attempts that count, with an interval over their distinct questions."""
    if not attempts:
        return Score(share=None, count=0, total=0)
    count = sum(map(counts, attempts))
    share = count / len(attempts)
    questions = len({attempt.item.id for attempt in attempts})
    return Score(
        share=share, count=count, total=len(attempts), interval=wilson_interval(share, questions)
    )


def score_correct(attempts: Iterable[Attempt]) -> Score:
    return score([each for each in attempts if each.graded], lambda each: each.correct)


def score_ran_fine(attempts: Iterable[Attempt]) -> Score:
    with_sql = [each for each in attempts if each.graded and each.trace.execution]
    return score(with_sql, lambda each: each.verdict.ran_fine)


def score_reliability(attempts: Sequence[Attempt]) -> Score:
    return score(attempts, lambda each: each.graded)


def score_by_question(questions: Sequence[Sequence[Attempt]]) -> Score:
    """Business-correct, where each question weighs the same however many repeats it has."""
    pooled = score_correct(attempt for repeats in questions for attempt in repeats)
    if not questions:
        return pooled
    share = float(sum(map(share_correct, questions)) / len(questions))
    interval = wilson_interval(share, len(questions))
    return pooled.model_copy(update={"share": share, "interval": interval})


def share_correct(repeats: Sequence[Attempt]) -> Fraction:
    return Fraction(sum(each.correct for each in repeats), len(repeats))


def score_axis(attempts: Iterable[Attempt], axis: Axis) -> Score:
    """Passes, over the graded verdicts to which the axis applies."""

    def applies(each: Attempt) -> bool:
        is_owed = axis == "definitional" and each.item.expect == "answer" and not each.answered
        return is_owed or each.axis(axis).status != "na"

    judged = [each for each in attempts if each.graded and applies(each)]
    if axis == "refusal":
        # Answerable questions pass this axis merely by being answered, and would dilute it.
        judged = [each for each in judged if each.item.expect == "refuse"]
    unknown = sum(each.axis(axis).status == "unknown" for each in judged)
    passes = score(judged, lambda each: each.axis(axis).status == "pass")
    return passes.model_copy(update={"unknown": unknown})


def wilson_interval(share: float, size: int) -> tuple[float, float]:
    """Wilson's 95% interval, which keeps its width at 0% and 100%.

    >>> [round(end, 3) for end in wilson_interval(0.8, 10)]
    [0.49, 0.943]
    """
    weight = _Z**2 / size
    centre = (share + weight / 2) / (1 + weight)
    reach = _Z * sqrt(share * (1 - share) / size + weight / (4 * size)) / (1 + weight)
    # Rounding must not push an end past the share itself.
    return max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))
