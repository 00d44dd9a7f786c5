"""From several runs to a leaderboard, trends, paired differences and common failures.

Whether a difference is beyond noise is tested exactly, and so comes out the same every time.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, pairwise
from math import lcm
from typing import Literal

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.comparison import (
    AxisChange,
    BookDifference,
    Change,
    CommonFailure,
    ComparedRun,
    Comparison,
    Pair,
    Standing,
    Standings,
    Trend,
)
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.report.attempts import Attempt, attempts_of, group_attempts
from ledgerbench_adapter.report.remedies import specific_causes
from ledgerbench_adapter.report.scores import (
    score_axis,
    score_by_question,
    score_correct,
    score_ran_fine,
    score_reliability,
    share_correct,
    summarize,
    why_incomplete,
)
from ledgerbench_adapter.run.record import RunRecord

LEVEL = 0.05


@dataclass(frozen=True)
class Entrant:
    """A run, under the name that it has in a comparison."""

    label: str
    run: RunRecord

    @property
    def agent(self) -> str:
        profile = self.run.info.profile
        is_named = not profile.model or profile.model in profile.agent
        return profile.agent if is_named else f"{profile.agent} ({profile.model})"

    def graded(self, item: Item, book: Book) -> list[Attempt]:
        return self._graded.get((item.id, book), [])

    def causes(self, attempts: Iterable[Attempt]) -> Counter[str]:
        return Counter(
            cause.says for attempt in attempts for cause in specific_causes(attempt, self.run)
        )

    @cached_property
    def _graded(self) -> dict[tuple[str, Book], list[Attempt]]:
        graded = (attempt for attempt in attempts_of(self.run) if attempt.graded)
        return group_attempts(graded, lambda attempt: (attempt.item.id, attempt.verdict.book))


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
    for item in _shared_items(entrants):
        tries = [
            [attempt for book in each.run.info.profile.books for attempt in each.graded(item, book)]
            for each in entrants
        ]
        if all(tries) and not any(attempt.correct for made in tries for attempt in made):
            causes = sum(map(Entrant.causes, entrants, tries), Counter[str]())
            yield CommonFailure(item_id=item.id, question=item.question, cause=_commonest(causes))


def compare_pairs(couples: Sequence[tuple[Entrant, Entrant]]) -> list[Pair]:
    """Compare each (before, after) in each book. The findings allow for the number of tests."""
    pairs = [_compare(before, after) for before, after in couples]
    adjusted = iter(holm([book.p_value for pair in pairs for book in pair.books.values()]))
    return [
        pair.model_copy(
            update={"books": {name: _judged(it, next(adjusted)) for name, it in pair.books.items()}}
        )
        for pair in pairs
    ]


def _shared_items(entrants: Sequence[Entrant]) -> list[Item]:
    """The items that ask the same thing, and expect the same, in every run."""
    first, *others = (entrant.run.items for entrant in entrants)
    return [
        item
        for item in first.values()
        if all(item.id in other and _is_same(item, other[item.id]) for other in others)
    ]


def graded_by_all(entrants: Sequence[Entrant]) -> dict[Book, list[Item]]:
    """The shared items that every run graded, for each book that has any."""
    shared = _shared_items(entrants)
    books = {
        book: [item for item in shared if all(each.graded(item, book) for each in entrants)]
        for book in sorted(entrants[0].run.info.profile.books)
    }
    return {book: items for book, items in books.items() if items}


def _commonest(causes: Counter[str]) -> str:
    return max(causes, key=causes.__getitem__, default="")


def _is_same(one: Item, other: Item) -> bool:
    return (one.question, one.expect, one.gold) == (other.question, other.expect, other.gold)


def _compare(before: Entrant, after: Entrant) -> Pair:
    shared, books = _shared_items([before, after]), graded_by_all([before, after])
    names = f"{before.label} and {after.label}"
    if not shared:
        raise InputError(
            f"{names} have no item in common: none has the same id, question and recipe in both. "
            "Grade both with the same --suite."
        )
    if not books:
        raise InputError(
            f"{names} have no item in common that both graded in the same book. "
            "Grade both with the same --book, and finish an incomplete run with --resume."
        )
    one, other = before.run.info, after.run.info
    differences = one.profile.differences(other.profile)
    if one.tolerance != other.tolerance:
        differences.append(f"tolerance: {one.tolerance!r} against {other.tolerance!r}")
    planned = len(shared) * len({*one.profile.books} & {*other.profile.books})
    return Pair(
        before=before.label,
        after=after.label,
        books={book: _difference(before, after, book, items) for book, items in books.items()},
        profile_differences=tuple(differences),
        unshared=len(before.run.items.keys() | after.run.items.keys()) - len(shared),
        ungraded=planned - sum(map(len, books.values())),
    )


def _difference(before: Entrant, after: Entrant, book: Book, items: list[Item]) -> BookDifference:
    sides = [(before.graded(item, book), after.graded(item, book)) for item in items]
    moves = [(share_correct(new) - share_correct(old), old, new) for old, new in sides]
    moves.sort(key=lambda move: -abs(move[0]))
    tested = [_like_for_like(old, new) for old, new in sides]
    # The repeats that the test leaves out must not point the other way.
    agrees = sum(tested) * sum(move for move, _, _ in moves) > 0
    p_value = sign_flip_p_value(tested) if agrees else 1.0
    return BookDifference(
        paired=len(items),
        before=score_by_question([old for old, _ in sides]),
        after=score_by_question([new for _, new in sides]),
        broke=tuple(_change(old, new, after.causes(new)) for by, old, new in moves if by < 0),
        fixed=tuple(_change(old, new, before.causes(old)) for by, old, new in moves if by > 0),
        axes=tuple(_axis_changes(sides)),
        p_value=p_value,
        adjusted_p_value=p_value,
        finding="within_noise",
    )


def _axis_changes(sides: list[tuple[list[Attempt], list[Attempt]]]) -> Iterator[AxisChange]:
    for axis in AXES:
        before = score_axis((attempt for old, _ in sides for attempt in old), axis)
        after = score_axis((attempt for _, new in sides for attempt in new), axis)
        if before.share != after.share:
            yield AxisChange(axis=axis, before=before, after=after)


def _like_for_like(old: list[Attempt], new: list[Attempt]) -> Fraction:
    """Only over equally many repeats is one agent as likely to gain on itself as to lose."""
    repeats = min(len(old), len(new))
    return share_correct(new[:repeats]) - share_correct(old[:repeats])


def _change(old: list[Attempt], new: list[Attempt], causes: Counter[str]) -> Change:
    return Change(
        item_id=old[0].item.id,
        question=old[0].item.question,
        before=score_correct(old),
        after=score_correct(new),
        cause=_commonest(causes),
    )


def _judged(difference: BookDifference, adjusted: float) -> BookDifference:
    finding: Literal["better", "worse", "within_noise"] = "within_noise"
    if adjusted <= LEVEL:
        rose = (difference.after.share or 0) > (difference.before.share or 0)
        finding = "better" if rose else "worse"
    return difference.model_copy(update={"adjusted_p_value": adjusted, "finding": finding})


def sign_flip_p_value(differences: Iterable[Fraction | int]) -> float:
    """The two-sided chance of so lopsided a sum, were each difference's sign a coin toss.

    On differences of 1 and -1 this is McNemar's exact test.

    >>> sign_flip_p_value([1, 1, 1, 1, 1, 1, 0])
    0.03125
    """
    moved = [each for each in differences if each]
    scale = lcm(*(each.denominator for each in moved))
    steps = [int(each * scale) for each in moved]
    lesser_side = (sum(map(abs, steps)) - abs(sum(steps))) // 2
    as_lopsided = _count_subsets(map(abs, steps), lesser_side)
    return min(1.0, 2 * as_lopsided / (1 << len(steps)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values so that LEVEL bounds the chance of any false finding among them.

    >>> holm([0.04, 0.01, 0.5])
    [0.08, 0.03, 0.5]
    """
    adjusted, floor = list(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[index] = max(floor, min(1.0, p_values[index] * (len(p_values) - rank)))
    return adjusted


def _count_subsets(sizes: Iterable[int], limit: int) -> int:
    """How many subsets of `sizes` sum to `limit` or less."""
    ways = {0: 1}
    # Common sizes first: the rare ones, from lost repeats, multiply the number of distinct sums.
    for size, count in Counter(sizes).most_common():
        # Each binomial coefficient from the one before, since thousands of questions may change.
        choices = [1]
        for taken in range(min(count, limit // size)):
            choices.append(choices[-1] * (count - taken) // (taken + 1))
        grown: dict[int, int] = defaultdict(int)
        for total, so_far in ways.items():
            for taken, choice in enumerate(choices[: (limit - total) // size + 1]):
                grown[total + taken * size] += so_far * choice
        ways = grown
    return sum(ways.values())
