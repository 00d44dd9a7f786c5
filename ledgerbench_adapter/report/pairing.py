"""Two runs, held against each other question by question."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.comparison import BookDifference, Change, Pair
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.report.attempts import Attempt, attempts_of, group_attempts
from ledgerbench_adapter.report.causes import root_causes
from ledgerbench_adapter.report.scores import score_by_question, score_correct, share_correct
from ledgerbench_adapter.report.significance import LEVEL, holm, sign_flip_p_value
from ledgerbench_adapter.run.record import RunRecord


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
            cause.says
            for attempt in attempts
            for cause in root_causes(attempt, self.run.gold.get(attempt.item.id))
        )

    @cached_property
    def _graded(self) -> dict[tuple[str, Book], list[Attempt]]:
        graded = (attempt for attempt in attempts_of(self.run) if attempt.graded)
        return group_attempts(graded, lambda attempt: (attempt.item.id, attempt.verdict.book))


def compare_pairs(couples: Sequence[tuple[Entrant, Entrant]]) -> list[Pair]:
    """Compare each (before, after) in each book. The findings allow for the number of tests."""
    pairs = [_pair(before, after) for before, after in couples]
    adjusted = iter(holm([book.p_value for pair in pairs for book in pair.books.values()]))
    return [
        pair.model_copy(
            update={"books": {name: _judged(it, next(adjusted)) for name, it in pair.books.items()}}
        )
        for pair in pairs
    ]


def shared_items(entrants: Sequence[Entrant]) -> list[Item]:
    """The items that ask the same thing, and expect the same, in every run."""
    first, *others = (entrant.run.items for entrant in entrants)
    return [
        item
        for item in first.values()
        if all(item.id in other and _is_same(item, other[item.id]) for other in others)
    ]


def graded_by_all(entrants: Sequence[Entrant]) -> dict[Book, list[Item]]:
    """The shared items that every run graded, for each book that has any."""
    shared = shared_items(entrants)
    books = {
        book: [item for item in shared if all(each.graded(item, book) for each in entrants)]
        for book in sorted(entrants[0].run.info.profile.books)
    }
    return {book: items for book, items in books.items() if items}


def commonest(causes: Counter[str]) -> str:
    return max(causes, key=causes.__getitem__, default="")


def _is_same(one: Item, other: Item) -> bool:
    return (one.question, one.expect, one.gold) == (other.question, other.expect, other.gold)


def _pair(before: Entrant, after: Entrant) -> Pair:
    shared, books = shared_items([before, after]), graded_by_all([before, after])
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
        p_value=p_value,
        adjusted_p_value=p_value,
        finding="within_noise",
    )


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
        cause=commonest(causes),
    )


def _judged(difference: BookDifference, adjusted: float) -> BookDifference:
    finding: Literal["better", "worse", "within_noise"] = "within_noise"
    if adjusted <= LEVEL:
        rose = (difference.after.share or 0) > (difference.before.share or 0)
        finding = "better" if rose else "worse"
    return difference.model_copy(update={"adjusted_p_value": adjusted, "finding": finding})
