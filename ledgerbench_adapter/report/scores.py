"""From a run's verdicts to its scores: shares, with their intervals."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import ceil, fsum, sqrt
from statistics import NormalDist, median

from ledgerbench_adapter.english.phrasing import counted
from ledgerbench_adapter.formats.summary import (
    BookSummary,
    FollowUps,
    Repeats,
    Score,
    Spending,
    Summary,
)
from ledgerbench_adapter.formats.verdict import AXES, Axis
from ledgerbench_adapter.report.attempts import Attempt, attempts_of, group_attempts
from ledgerbench_adapter.run.record import RunRecord

_STOPS = {"over_budget": "it stopped at its budget", "interrupted": "it was interrupted"}
_Z = NormalDist().inv_cdf(0.975)


def summarize(run: RunRecord) -> Summary:
    """Score each book that the run planned, whether or not it was reached."""
    profile = run.info.profile
    by_book = group_attempts(attempts_of(run), lambda attempt: attempt.verdict.book)
    books = {book: _summarize_book(by_book.get(book, []), run) for book in profile.books}
    all_graded = all(book.graded == book.items for book in books.values())
    return Summary(
        run_id=run.info.run_id,
        project=run.info.project,
        agent=profile.agent,
        complete=run.info.status == "complete" and all_graded,
        status=run.info.status,
        stop_reason=run.info.stop_reason,
        warehouse_queries=run.info.warehouse_queries,
        tolerance=run.info.tolerance,
        books=books,
    )


def why_incomplete(run: RunRecord, summary: Summary) -> str | None:
    """One sentence on what the run lacks, or None where it lacks nothing."""
    if summary.complete:
        return None
    lost = sum(book.transport_errors for book in summary.books.values())
    unreached = sum(book.unreached for book in summary.books.values())
    parts = [
        f"{counted(lost, 'question')} could not reach the agent" if lost else "",
        f"{counted(unreached, 'question')} never asked" if unreached else "",
        (run.info.stop_reason or _STOPS.get(run.info.status, "")).rstrip(". "),
    ]
    return f"The run is incomplete: {'; '.join(filter(None, parts)) or 'it did not finish'}."


def _summarize_book(attempts: Sequence[Attempt], run: RunRecord) -> BookSummary:
    repeats = run.info.profile.repeats
    planned = len(run.items) * repeats
    graded = [attempt for attempt in attempts if attempt.graded]
    scores = _scores(graded) | {"reliability": score_reliability(attempts)}
    axes = {axis: scores[axis].share for axis in AXES}
    return BookSummary(
        items=planned,
        ran_fine=scores["ran_fine"].share,
        business_correct=scores["business_correct"].share,
        transport_errors=len(attempts) - len(graded),
        axes=axes,
        weighted=_weighted_score(axes, run.info.weights),
        over_refusal=scores["over_refusal"].share,
        unverified=scores["unverified"].share,
        fragile=scores["fragile"].share,
        graded=len(graded),
        unreached=planned - len(attempts),
        missing=sum(attempt.trace.outcome == "missing" for attempt in graded),
        agent_errors=sum(attempt.trace.outcome == "agent_error" for attempt in graded),
        undecided=sum(attempt.undecided for attempt in graded),
        overruled=sum(attempt.verdict.overruled for attempt in graded),
        scores=scores,
        spending=_spending(attempts),
        reliability=scores["reliability"].share,
        repeats=_repeats(graded, len(run.items), repeats) if repeats > 1 else None,
        follow_ups=_follow_ups(graded),
    )


def _scores(graded: Sequence[Attempt]) -> dict[str, Score]:
    answerable = [each for each in graded if each.item.expect == "answer"]
    replies = [each for each in answerable if each.axis("refusal").status != "na"]
    return {
        "ran_fine": score_ran_fine(graded),
        "business_correct": score_correct(graded),
        **{axis: score_axis(graded, axis) for axis in AXES},
        "over_refusal": score(replies, lambda each: each.axis("refusal").status == "fail"),
        "answered": score(answerable, lambda each: each.answered),
        "with_sql": score(answerable, lambda each: each.answered and bool(each.trace.execution)),
        "critical": score_correct(each for each in graded if each.item.critical),
        "unverified": score(graded, lambda each: each.correct and each.undecided),
        "fragile": score(
            [each for each in answerable if each.correct], lambda each: bool(each.verdict.fragile)
        ),
    }


def _repeats(graded: Sequence[Attempt], questions: int, k: int) -> Repeats:
    by_item = group_attempts(graded, lambda attempt: attempt.item.id)
    # Fewer tries would flatter pass^k and understate pass@k, so such a question is in neither.
    whole = {item_id: tries for item_id, tries in by_item.items() if len(tries) == k}
    right = {item_id: sum(each.correct for each in tries) for item_id, tries in whole.items()}
    one_each = [tries[0] for tries in whole.values()]
    return Repeats(
        k=k,
        mean=score_by_question(list(whole.values())),
        pass_at_k=score(one_each, lambda each: right[each.item.id] > 0),
        pass_every_time=score(one_each, lambda each: right[each.item.id] == k),
        left_out=questions - len(whole),
    )


def _follow_ups(graded: Sequence[Attempt]) -> FollowUps | None:
    asked = [follow_up for attempt in graded if (follow_up := attempt.follow_up)]
    if not asked:
        return None
    return FollowUps(
        asked=len(asked),
        business_correct=score_correct(each for each in asked if not each.lacks_gold),
        no_gold=sum(each.lacks_gold for each in asked),
        transport_errors=sum(not each.graded for each in asked),
    )


def _spending(attempts: Sequence[Attempt]) -> Spending:
    usages = [
        trace.usage for each in attempts for trace in (each.trace, each.trace.follow_up) if trace
    ]
    costs = [usage.cost_usd for usage in usages if usage.cost_usd is not None]
    # The time spent failing to connect says nothing about the agent.
    latencies = sorted(
        attempt.trace.latency_s
        for attempt in attempts
        if attempt.graded and attempt.trace.latency_s is not None
    )
    return Spending(
        cost_usd=fsum(costs) if costs else None,
        input_tokens=_total(usage.input_tokens for usage in usages),
        output_tokens=_total(usage.output_tokens for usage in usages),
        median_latency_s=median(latencies) if latencies else None,
        p95_latency_s=latencies[ceil(0.95 * len(latencies)) - 1] if latencies else None,
    )


def _total(counts: Iterable[int | None]) -> int | None:
    given = [count for count in counts if count is not None]
    return sum(given) if given else None


def _weighted_score(
    shares: Mapping[Axis, float | None], weights: Mapping[Axis, float]
) -> float | None:
    """The weighted mean of the axes' shares. With no weights, those measured count equally.

    An axis that was given a weight and was not measured leaves no score, rather than a higher one.
    """
    given = weights or {axis: 1.0 for axis, share in shares.items() if share is not None}
    parts = [(shares[axis], weight) for axis, weight in given.items() if weight]
    if not parts or any(share is None for share, _ in parts):
        return None
    mean = fsum((share or 0) * weight for share, weight in parts) / fsum(w for _, w in parts)
    # So that a score equal to its threshold on paper is equal to it here.
    return round(mean, 12)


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
