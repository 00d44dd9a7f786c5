"""From a run's verdicts to its scores."""

from collections.abc import Iterable, Sequence
from math import ceil, fsum
from statistics import median

from ledgerbench_adapter.formats.summary import (
    BookSummary,
    FollowUps,
    Repeats,
    Score,
    Spending,
    Summary,
)
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.report.attempts import Attempt, attempts_of, group_attempts
from ledgerbench_adapter.report.scores import (
    score,
    score_axis,
    score_by_question,
    score_correct,
    score_ran_fine,
    score_reliability,
)
from ledgerbench_adapter.report.weights import weighted_score
from ledgerbench_adapter.run.record import RunRecord


def summarize(run: RunRecord) -> Summary:
    """Score each book that the run planned, whether or not it was reached."""
    profile = run.info.profile
    planned = len(run.items) * profile.repeats
    by_book = group_attempts(attempts_of(run), lambda attempt: attempt.verdict.book)
    books = {
        book: summarize_book(by_book.get(book, []), planned, profile.repeats)
        for book in profile.books
    }
    books = {
        name: book.model_copy(update={"weighted": weighted_score(book.axes, run.info.weights)})
        for name, book in books.items()
    }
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


def summarize_book(attempts: Sequence[Attempt], planned: int, repeats: int = 1) -> BookSummary:
    """Score any set of attempts, out of `planned` that were meant to be made."""
    graded = [attempt for attempt in attempts if attempt.graded]
    scores = _scores(graded) | {"reliability": score_reliability(attempts)}
    return BookSummary(
        items=planned,
        ran_fine=scores["ran_fine"].share,
        business_correct=scores["business_correct"].share,
        transport_errors=len(attempts) - len(graded),
        axes={axis: scores[axis].share for axis in AXES},
        over_refusal=scores["over_refusal"].share,
        unverified=scores["unverified"].share,
        fragile=scores["fragile"].share,
        graded=len(graded),
        unreached=planned - len(attempts),
        missing=sum(attempt.trace.outcome == "missing" for attempt in graded),
        agent_errors=sum(attempt.trace.outcome == "agent_error" for attempt in graded),
        undecided=sum(attempt.undecided for attempt in graded),
        scores=scores,
        spending=_spending(attempts),
        reliability=scores["reliability"].share,
        repeats=_repeats(graded, planned // repeats, repeats) if repeats > 1 else None,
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
