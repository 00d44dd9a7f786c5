"""Whether a run meets its gate: `--fail-under`, the critical questions and `--baseline`.

What was not measured never passes.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ledgerbench_adapter.english.numbers import read_share
from ledgerbench_adapter.english.phrasing import counted, some_of
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.comparison import BookDifference
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.summary import BookSummary, GateCheck, GateResult, Score, Summary
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.report.attempts import Attempt, attempts_of, group_attempts, metric_of
from ledgerbench_adapter.report.comparison import Entrant, compare_pairs, graded_by_all
from ledgerbench_adapter.report.scores import score_correct, why_incomplete
from ledgerbench_adapter.report.text import percent, score_label
from ledgerbench_adapter.run.grade import load_record
from ledgerbench_adapter.run.record import RunRecord

# Scores that an agent could keep high by declining, and those that it could by showing no query.
_NEED_ANSWERS = ("grain", "ran_fine", "faithfulness", "ambiguity", "refusal", "weighted")
_NEED_SQL = ("grain", "ran_fine")
_FEWEST_IN_A_COLLAPSE = 3
_OVERALL = "business_correct"
_METRIC = "metric:"
_EACH_METRIC = "metric:*"
_GATED_SCORES = (_OVERALL, "ran_fine", "weighted", *AXES, "metric:NAME", _EACH_METRIC)


def check_gate(run: RunRecord, summary: Summary, stored: GateResult | None = None) -> GateResult:
    """Hold every book to every threshold, to the critical questions and to the run's baseline.

    What a `stored` gate made of the baseline stands, since that run may not be on this machine.
    """
    minimums = Thresholds.parse(run.info.fail_under).for_items(run.items.values())
    if not minimums and run.info.baseline is None:
        return GateResult(status="not_set")
    by_book = group_attempts(attempts_of(run), lambda attempt: attempt.verdict.book)
    checks = [_check_complete(run, summary)]
    for book, scored in summary.books.items():
        checks += _check_book(book, scored, by_book.get(book, []), minimums)
    decided = [check for check in stored.checks if check.name == "baseline"] if stored else []
    checks += decided or _check_baseline(run)
    passed = all(check.passed for check in checks)
    return GateResult(status="passed" if passed else "failed", checks=tuple(checks))


def _check_complete(run: RunRecord, summary: Summary) -> GateCheck:
    problem = why_incomplete(run, summary)
    if not any(book.graded for book in summary.books.values()):
        problem = f"Nothing was graded. {problem or ''}".strip()
    reason = problem or "Every question was graded."
    return GateCheck(name="complete", passed=problem is None, reason=reason)


def _check_book(
    book: Book, scored: BookSummary, attempts: Sequence[Attempt], minimums: dict[str, float]
) -> Iterator[GateCheck]:
    by_metric = group_attempts(attempts, lambda attempt: _metric_score_name(attempt.item))
    for name, minimum in minimums.items():
        if name == "weighted":
            check = _check_weighted(book, scored.weighted, minimum)
        else:
            score = scored.scores.get(name) or score_correct(by_metric.get(name, []))
            check = _check_score(book, name, score, minimum)
        if gap := _why_too_few(name, scored):
            reason = f"{check.reason} {gap}"
            check = check.model_copy(update={"passed": False, "reason": reason})
        yield check
    if scored.scores["critical"].total:
        yield _check_critical(book, scored.scores["critical"], attempts)


def _why_too_few(name: str, scored: BookSummary) -> str | None:
    for needing, basis, lack in (
        (_NEED_ANSWERS, scored.scores["answered"], "no answer"),
        (_NEED_SQL, scored.scores["with_sql"], "no SQL"),
    ):
        without = basis.total - basis.count
        if name in needing and without > basis.count:
            return (
                f"It cannot pass while most answerable questions get {lack}: "
                f"{without:,} of {basis.total:,} got none."
            )
    return None


def _check_critical(book: Book, score: Score, attempts: Sequence[Attempt]) -> GateCheck:
    wrong = list(dict.fromkeys(a.item.id for a in attempts if a.item.critical and a.wrong))
    found = "every critical question was right"
    if wrong:
        found = f"a wrong reply to {counted(len(wrong), 'critical question')}: {some_of(wrong)}"
    reason = f"{book.capitalize()} book: {found}."
    return GateCheck(
        name="critical", book=book, passed=not wrong, reason=reason, threshold=1, share=score.share
    )


def _check_score(book: Book, name: str, score: Score, minimum: float) -> GateCheck:
    subject, needed = f"{book.capitalize()} book: {score_label(name)}", f"{minimum * 100:.10g}%"
    if score.share is None or score.unknown == score.total:
        passed = False
        why = "every verdict on it is unknown" if score.total else "nothing measured it"
        reason = f"{subject} must reach {needed}, but {why}."
    else:
        passed = score.share >= minimum
        reason = (
            f"{subject} is {percent(score.share)} ({score.count:,} of {score.total:,}), "
            f"{'which meets' if passed else 'below'} {needed}."
        )
    return GateCheck(
        name=name, book=book, passed=passed, reason=reason, threshold=minimum, share=score.share
    )


def _check_weighted(book: Book, share: float | None, minimum: float) -> GateCheck:
    passed = share is not None and share >= minimum
    found = (
        percent(share) if share is not None else "missing, since nothing measured one of its axes"
    )
    reason = (
        f"{book.capitalize()} book: the weighted score must reach {minimum * 100:.10g}%, "
        f"and is {found}."
    )
    return GateCheck(
        name="weighted", book=book, passed=passed, reason=reason, threshold=minimum, share=share
    )


def _check_baseline(run: RunRecord) -> list[GateCheck]:
    """Each book fails on a fall beyond noise, on a collapse, or where it could not be compared."""
    if run.info.baseline is None:
        return []
    later = Entrant("this run", run)
    try:
        earlier = Entrant("the baseline", load_record(Path(run.info.baseline)))
        (pair,) = compare_pairs([(earlier, later)])
    except InputError as error:
        return [GateCheck(name="baseline", passed=False, reason=f"No comparison: {error}")]
    return [
        _check_fall(book, pair.books.get(book), list(_collapses(earlier, later, book)))
        for book in run.info.profile.books
    ]


def _collapses(earlier: Entrant, later: Entrant, book: Book) -> Iterator[str]:
    """The suite, and each metric, of which nothing that was right still is.

    A metric seldom has questions enough for its fall to be beyond noise.
    """
    still_right: dict[str, list[bool]] = {}
    for item in graded_by_all([earlier, later]).get(book, []):
        if any(each.correct for each in earlier.graded(item, book)):
            is_right = any(each.correct for each in later.graded(item, book))
            still_right.setdefault("the suite", []).append(is_right)
            if metric := metric_of(item):
                still_right.setdefault(f"the metric {metric}", []).append(is_right)
    for scope, marks in still_right.items():
        if len(marks) >= _FEWEST_IN_A_COLLAPSE and not any(marks):
            yield f"All {len(marks):,} questions of {scope} that were right are now wrong."


def _check_fall(book: Book, difference: BookDifference | None, collapses: list[str]) -> GateCheck:
    subject = f"{book.capitalize()} book"
    if difference is None:
        reason = f"{subject}: no question was graded both here and in the baseline."
        return GateCheck(name="baseline", book=book, passed=False, reason=reason)
    finding = {
        "worse": "a regression beyond noise",
        "better": "an improvement beyond noise",
        "within_noise": "within noise",
    }[difference.finding]
    shared = counted(difference.paired, "shared question")
    reason = (
        f"{subject}: {percent(difference.before.share)} in the baseline and "
        f"{percent(difference.after.share)} now, on {shared} "
        f"({len(difference.broke):,} broke, {len(difference.fixed):,} fixed): {finding} "
        f"(p = {difference.adjusted_p_value:.2g})."
    )
    reason = " ".join([*collapses, reason])
    passed = difference.finding != "worse" and not collapses
    return GateCheck(
        name="baseline", book=book, passed=passed, reason=reason, share=difference.after.share
    )


@dataclass(frozen=True)
class Thresholds:
    """The least share that passes, for each score that has one."""

    minimums: tuple[tuple[str, float], ...] = ()

    @classmethod
    def parse(cls, texts: Iterable[str]) -> "Thresholds":
        """Read `[NAME=]SHARE` values. Of two for one score, the later wins.

        >>> Thresholds.parse(["0.8", "grain=95%"]).minimums
        (('business_correct', 0.8), ('grain', 0.95))
        """
        return cls(tuple(dict(map(_parse_threshold, texts)).items()))

    def for_items(self, items: Iterable[Item]) -> dict[str, float]:
        """The minimums, with `metric:*` spelt out. One that no question can measure is an error."""
        minimums = dict(self.minimums)
        asked = sorted(set(filter(None, map(_metric_score_name, items))))
        if asked and _EACH_METRIC in minimums:
            minimums = dict.fromkeys(asked, minimums.pop(_EACH_METRIC)) | minimums
        for name in minimums:
            if name.startswith(_METRIC) and name not in asked:
                choice = (
                    f"Choose from {some_of(asked)}" if asked else "No gold names one: remove it"
                )
                raise InputError(
                    f"--fail-under {name}: no question of this run asks for such a metric."
                    f"{did_you_mean(name, asked)} {choice}."
                )
        return minimums


def _metric_score_name(item: Item) -> str | None:
    """The name of the threshold on this question's metric."""
    metric = metric_of(item)
    return f"{_METRIC}{metric.lower()}" if metric else None


def _parse_threshold(text: str) -> tuple[str, float]:
    written, equals, share = text.rpartition("=")
    kind, colon, metric = (part.strip() for part in written.lower().partition(":"))
    name = kind.replace("-", "_") + colon + metric
    if not equals or name == "overall":
        name = _OVERALL
    if name not in _GATED_SCORES and not (name.startswith(_METRIC) and metric):
        raise InputError(
            f"--fail-under {text!r}: there is no score named {written.strip()!r}."
            f"{did_you_mean(name, _GATED_SCORES)} Choose from {', '.join(_GATED_SCORES)}."
        )
    return name, _parse_share(share.strip(), text)


def _parse_share(share: str, text: str) -> float:
    hint = ""
    try:
        # Decimal, so that "57%" is the same float as 57 out of 100.
        number = read_share(share)
        if 0 <= number <= 1:
            return float(number)
        if 1 < number <= 100 and not share.endswith("%"):
            hint = f" Did you mean '{share}%'?"
    except ValueError:
        pass
    raise InputError(
        f"--fail-under {text!r}: give a share from 0 to 1 or a percentage, "
        f"as in 0.8, 80% or grain=0.95.{hint}"
    )
