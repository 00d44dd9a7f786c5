import pytest

from ledgerbench_adapter.suite.personal import is_personal
from ledgerbench_adapter.suite.slices import sayable
from tests.support import relation

DEALS = relation("deals", "id integer")


@pytest.mark.parametrize(
    "name", ["account_exec", "account_executive_name", "owner", "sales_rep", "driver", "closed_by"]
)
def test_a_dimension_named_for_a_role_holds_people(name):
    assert is_personal(DEALS, name)
    assert not is_personal(DEALS, f"{name}_region")


@pytest.mark.parametrize(
    "values",
    [
        ["Priya Raman", "Thandeka Dube", "José Ferreira", "Unassigned"],
        ["Okafor, Ngozi", "Lindqvist, Pernilla"],
        ["maria.santos", "t.nakamura"],
        ["J. Whitlock", "Dr Adeyemi"],
    ],
)
def test_people_are_never_named_whatever_their_column_is_called(values):
    assert sayable(values) == []


@pytest.mark.parametrize(
    "values",
    [
        ["North America", "Asia Pacific", "Latin America"],
        ["Home Goods", "Paid Search", "Small Business"],
        ["France", "Georgia", "Jordan", "Chad"],
    ],
)
def test_other_capitalised_values_are(values):
    assert sayable(values) == values
