"""A run cut three ways: by metric and trap, by the rulebook's effect, and by confidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import get_args

from ledgerbench_adapter.formats.suite import Item, Trap
from ledgerbench_adapter.formats.summary import Score
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.report.attempts import Attempt, group_attempts, metric_of
from ledgerbench_adapter.report.scores import score_correct

NONE = "(none)"
"""Stands for the metric or the trap of a question that has none."""
ANY = ""
_CONFIDENCE_BANDS = 5


@dataclass(frozen=True)
class HeatMap:
    metrics: tuple[str, ...]
    """Most wrong verdicts first."""
    traps: tuple[str, ...]
    cells: dict[tuple[str, str, Book], Score]
    """Business-correct, by metric, trap and book. `ANY` holds the totals."""


@dataclass(frozen=True)
class RulebookEffect:
    """Of the questions graded in both books, those right more often, or less, with the rulebook."""

    paired: int
    helped: tuple[Item, ...]
    hurt: tuple[Item, ...]


@dataclass(frozen=True)
class ConfidenceBand:
    low: float
    high: float
    stated: float
    """The mean confidence within the band."""
    correct: Score


def metric_label(item: Item) -> str:
    return metric_of(item) or NONE


def trap_label(item: Item) -> str:
    return item.trap or NONE


def heat_map(attempts: Sequence[Attempt]) -> HeatMap:
    graded = [attempt for attempt in attempts if attempt.graded]
    members: dict[tuple[str, str, Book], list[Attempt]] = {}
    for attempt in graded:
        for metric in metric_label(attempt.item), ANY:
            for trap in trap_label(attempt.item), ANY:
                members.setdefault((metric, trap, attempt.verdict.book), []).append(attempt)
    by_metric = group_attempts(graded, lambda attempt: metric_label(attempt.item))
    wrong = {name: sum(each.wrong for each in group) for name, group in by_metric.items()}
    traps = {trap for _, trap, _ in members}
    return HeatMap(
        metrics=tuple(sorted(wrong, key=lambda name: (name == NONE, -wrong[name], name))),
        traps=tuple(trap for trap in (*get_args(Trap), NONE) if trap in traps),
        cells={key: score_correct(group) for key, group in members.items()},
    )


def rulebook_effect(attempts: Sequence[Attempt]) -> RulebookEffect:
    changes: list[tuple[Item, float]] = []
    for group in group_attempts(attempts, lambda attempt: attempt.item.id).values():
        by_book = group_attempts(group, lambda attempt: attempt.verdict.book)
        before = score_correct(by_book.get("closed", [])).share
        after = score_correct(by_book.get("open", [])).share
        if before is not None and after is not None:
            changes.append((group[0].item, after - before))
    return RulebookEffect(
        paired=len(changes),
        helped=tuple(item for item, change in changes if change > 0),
        hurt=tuple(item for item, change in changes if change < 0),
    )


def confidence_bands(attempts: Sequence[Attempt]) -> list[ConfidenceBand]:
    """Accuracy within each fifth of the confidence scale that the agent used."""
    bands: dict[int, list[tuple[Attempt, float]]] = {}
    for attempt in attempts:
        response = attempt.trace.response
        if attempt.graded and response and response.confidence is not None:
            band = min(int(response.confidence * _CONFIDENCE_BANDS), _CONFIDENCE_BANDS - 1)
            bands.setdefault(band, []).append((attempt, response.confidence))
    return [
        ConfidenceBand(
            low=band / _CONFIDENCE_BANDS,
            high=(band + 1) / _CONFIDENCE_BANDS,
            stated=fmean(confidence for _, confidence in members),
            correct=score_correct(attempt for attempt, _ in members),
        )
        for band, members in sorted(bands.items())
    ]
