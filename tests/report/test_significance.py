from fractions import Fraction
from itertools import product
from random import Random

import pytest

from ledgerbench_adapter.report.comparison import holm, sign_flip_p_value


@pytest.mark.parametrize(
    ("broke", "fixed", "expected"),
    [
        (0, 0, 1),
        (3, 3, 1),
        (5, 0, 1 / 16),
        (1, 9, 22 / 1024),
        (10, 2, 158 / 4096),
        (60, 40, 0.056888),
    ],
)
def test_one_repeat_gives_two_sided_binomial_tails(broke, fixed, expected):
    assert sign_flip_p_value([-1] * broke + [1] * fixed + [0] * 7) == pytest.approx(expected, 1e-4)


def test_it_agrees_with_trying_every_sign():
    random = Random(0)
    for _ in range(40):
        changes = [Fraction(random.randint(-2, 3), random.randint(3, 5)) for _ in range(7)]
        sums = [abs(sum(signed)) for signed in product(*((each, -each) for each in changes))]
        assert sign_flip_p_value(changes) == sum(each >= abs(sum(changes)) for each in sums) / 128


def test_thousands_of_changes_do_not_overflow():
    assert sign_flip_p_value([1] * 1000 + [-1] * 1001) == 1
    assert sign_flip_p_value([1] * 2000) == 0


def test_holm_steps_down_and_keeps_order():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]
