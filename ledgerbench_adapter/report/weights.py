"""One figure for the five axes."""

from collections.abc import Mapping
from math import fsum

from ledgerbench_adapter.formats.verdict import Axis


def weighted_score(
    shares: Mapping[Axis, float | None], weights: Mapping[Axis, float]
) -> float | None:
    """The weighted mean of the axes' shares. With no weights, those measured count equally.

    An axis that was given a weight and was not measured leaves no score, rather than a higher one.
    """
    counted = weights or {axis: 1.0 for axis, share in shares.items() if share is not None}
    parts = [(shares[axis], weight) for axis, weight in counted.items() if weight]
    if not parts or any(share is None for share, _ in parts):
        return None
    mean = fsum((share or 0) * weight for share, weight in parts) / fsum(w for _, w in parts)
    # So that a score equal to its threshold on paper is equal to it here.
    return round(mean, 12)
