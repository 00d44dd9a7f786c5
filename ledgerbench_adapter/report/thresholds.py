"""What `--fail-under` asks for."""

from collections.abc import Iterable
from dataclasses import dataclass

from ledgerbench_adapter.english.numbers import read_share
from ledgerbench_adapter.english.phrasing import some_of
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.report.attempts import metric_of

_OVERALL = "business_correct"
_METRIC = "metric:"
_EACH_METRIC = "metric:*"
_GATED_SCORES = (_OVERALL, "ran_fine", "weighted", *AXES, "metric:NAME", _EACH_METRIC)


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
        asked = sorted(set(filter(None, map(metric_score_name, items))))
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


def metric_score_name(item: Item) -> str | None:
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
