"""What `--fail-under` asks for."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal, DecimalException

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.verdict import AXES

_OVERALL = "business_correct"
_GATED_SCORES = (_OVERALL, "ran_fine", "weighted", *AXES)


@dataclass(frozen=True)
class Thresholds:
    """The least share that passes, for each score that has one."""

    minimums: tuple[tuple[str, float], ...] = ()

    @classmethod
    def parse(cls, texts: Iterable[str]) -> "Thresholds":
        """Read `[AXIS=]SHARE` values. Of two for one score, the later wins.

        >>> Thresholds.parse(["0.8", "grain=95%"]).minimums
        (('business_correct', 0.8), ('grain', 0.95))
        """
        return cls(tuple(dict(map(_parse_threshold, texts)).items()))


def _parse_threshold(text: str) -> tuple[str, float]:
    written, equals, share = text.rpartition("=")
    name = written.strip().lower().replace("-", "_")
    if not equals or name == "overall":
        name = _OVERALL
    if name not in _GATED_SCORES:
        raise InputError(
            f"--fail-under {text!r}: there is no score named {written.strip()!r}."
            f"{did_you_mean(name, _GATED_SCORES)} Choose from {', '.join(_GATED_SCORES)}."
        )
    return name, _parse_share(share.strip(), text)


def _parse_share(share: str, text: str) -> float:
    hint = ""
    try:
        # Decimal, so that "57%" is the same float as 57 out of 100.
        number = Decimal(share.removesuffix("%")) / (100 if share.endswith("%") else 1)
        if 0 <= number <= 1:
            return float(number)
        if 1 < number <= 100 and not share.endswith("%"):
            hint = f" Did you mean '{share}%'?"
    except DecimalException:
        pass
    raise InputError(
        f"--fail-under {text!r}: give a share from 0 to 1 or a percentage, "
        f"as in 0.8, 80% or grain=0.95.{hint}"
    )
