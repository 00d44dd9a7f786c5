"""Whether a difference between two runs is beyond noise. Exact, and so the same every time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm

LEVEL = 0.05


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
