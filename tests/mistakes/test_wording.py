import pytest
import sqlglot
from sqlglot import exp

from ledgerbench_adapter.mistakes.wording import lets_in


@pytest.mark.parametrize(
    ("condition", "says"),
    [
        ("status not in ('void', 'on_hold')", "includes void and on hold loans"),
        ("status = 'open'", "includes loans that are not open"),
        ("purpose != 'Car'", "includes loans whose purpose is 'Car'"),
        ("is_internal = false", "includes internal loans"),
        ("is_internal is not true", "includes internal loans"),
        ("is_secured", "includes loans that are not secured"),
        ("not has_arrears", "includes loans with arrears"),
        ("branch is not null", "includes loans with no branch"),
        ("term > 12", None),
    ],
)
def test_what_a_dropped_filter_lets_in(condition, says):
    tree = sqlglot.parse_one(condition)
    assert lets_in(tree, tree.find(exp.Column).name, "fct_loans") == says
