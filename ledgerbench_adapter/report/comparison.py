"""From several runs to a leaderboard, trends, paired differences and common failures."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from ledgerbench_adapter.formats.comparison import (
    CommonFailure,
    ComparedRun,
    Comparison,
    Standing,
    Standings,
    Trend,
)
from ledgerbench_adapter.report.attempts import Attempt, attempts_of
from ledgerbench_adapter.report.gate import why_incomplete
from ledgerbench_adapter.report.pairing import (
    Entrant,
    commonest,
    compare_pairs,
    graded_by_all,
    shared_items,
)
from ledgerbench_adapter.report.scores import score_by_question, score_ran_fine, score_reliability
from ledgerbench_adapter.report.summarize import summarize


def compare_runs(entrants: Sequence[Entrant]) -> Comparison:
    """Pair each run with its agent's run before it, and each agent's latest with the others'."""
    histories = _histories(entrants)
    latest = [runs[-1] for runs in histories.values()]
    steps = [couple for runs in histories.values() for couple in pairwise(runs)]
    # Two runs are taken in the order given, as two files are by diff.
    couples = [*pairwise(entrants)] if len(entrants) == 2 else [*steps, *combinations(latest, 2)]
    return Comparison(
        runs=tuple(map(_describe, entrants)),
        pairs=tuple(compare_pairs(couples)),
        leaderboard=tuple(map(_ranked, _standings(latest))) if len(latest) > 1 else (),
        trends=tuple(
            Trend(agent=agent, books=books)
            for agent, runs in histories.items()
            if len(runs) > 1 and (books := _standings(runs))
        ),
        failed_by_all=tuple(_common_failures(entrants)),
    )


def _histories(entrants: Sequence[Entrant]) -> dict[str, list[Entrant]]:
    by_agent: dict[str, list[Entrant]] = defaultdict(list)
    for entrant in entrants:
        by_agent[entrant.agent].append(entrant)
    return {
        agent: sorted(runs, key=lambda each: each.run.info.started_at.timestamp())
        for agent, runs in by_agent.items()
    }


def _describe(entrant: Entrant) -> ComparedRun:
    run = entrant.run
    return ComparedRun(
        label=entrant.label,
        run_id=run.info.run_id,
        project=run.info.project,
        agent=entrant.agent,
        started_at=run.info.started_at,
        incomplete=why_incomplete(run, summarize(run)),
        reliability=score_reliability(attempts_of(run)).share,
    )


def _standings(entrants: Sequence[Entrant]) -> tuple[Standings, ...]:
    return tuple(
        Standings(
            book=book,
            questions=len(items),
            rows=tuple(
                _standing(each.label, [each.graded(item, book) for item in items])
                for each in entrants
            ),
        )
        for book, items in graded_by_all(entrants).items()
    )


def _standing(label: str, questions: list[list[Attempt]]) -> Standing:
    return Standing(
        run=label,
        business_correct=score_by_question(questions),
        ran_fine=score_ran_fine(attempt for repeats in questions for attempt in repeats),
    )


def _ranked(standings: Standings) -> Standings:
    rows = sorted(standings.rows, key=lambda row: -(row.business_correct.share or 0))
    return standings.model_copy(update={"rows": tuple(rows)})


def _common_failures(entrants: Sequence[Entrant]) -> Iterator[CommonFailure]:
    for item in shared_items(entrants):
        tries = [
            [attempt for book in each.run.info.profile.books for attempt in each.graded(item, book)]
            for each in entrants
        ]
        if all(tries) and not any(attempt.correct for made in tries for attempt in made):
            causes = sum(map(Entrant.causes, entrants, tries), Counter[str]())
            yield CommonFailure(item_id=item.id, question=item.question, cause=commonest(causes))
