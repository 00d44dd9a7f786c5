import pytest

from ledgerbench_adapter.grading.definitional.differences import find_differences
from tests.grading.faithfulness.companies import LENDER

GOLD = """
select sum(principal) from loans join borrowers using (borrower_id)
where product <> 'auto' and not is_employee and funded_on between '2024-01-01' and '2024-03-31'
"""


def phrases(sql, gold_sql, project):
    return list(find_differences(sql, gold_sql, project).phrases)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("product <> 'auto'", "product in ('personal', 'mortgage')", None),
        ("product <> 'auto'", "true", "keeps loans.product 'auto', which gold leaves out"),
        ("<> 'auto'", "= 'personal'", "leaves out loans.product 'mortgage', which gold keeps"),
        ("not is_employee", "true", "keeps borrowers.is_employee true, which gold leaves out"),
        (
            "funded_on",
            "applied_on",
            "dates rows by loans.applied_on, where gold uses loans.funded_on",
        ),
        (
            "03-31",
            "03-30",
            "covers 2024-01-01 to 2024-03-30, where gold covers 2024-01-01 to 2024-03-31",
        ),
        ("sum(", "avg(", "measures avg(loans.principal), where gold measures sum(loans.principal)"),
        (
            "where",
            "where principal > 5 and",
            "requires loans.principal > 5, where gold sets no limit on loans.principal",
        ),
        (
            "sum(principal)",
            "sum(principal) - sum(days_past_due)",
            "also subtracts sum(loans.days_past_due)",
        ),
        ("select", "selec", None),
    ],
)
def test_one_change_gives_one_phrase(old, new, expected):
    found = phrases(GOLD.replace(old, new), GOLD, LENDER)
    assert found == ([expected] if expected else [])


def test_a_missing_deduction_is_named():
    gold = "select (select sum(principal) from loans) - (select sum(amount_eur) from journal_lines)"
    found = phrases("select sum(principal) from loans", gold, LENDER)
    assert found == ["does not subtract sum(journal_lines.amount_eur)"]


def test_a_mean_is_the_same_as_a_sum_over_a_count():
    mean, ratio = "select avg(principal) from loans", "select sum(principal) / count(*) from loans"
    assert phrases(mean, ratio, LENDER) == []
    assert phrases(ratio, mean, LENDER) == []


def test_the_wrong_end_of_a_series_is_named():
    gold = "select sum(principal) from loans where funded_on = (select max(funded_on) from loans)"
    found = phrases(gold.replace("max", "min"), gold, LENDER)
    assert found == ["takes the first loans.funded_on, where gold takes the last"]


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("select count(*) from borrowers", "differs_in_table"),
        (GOLD.replace("sum(", "avg(").replace("03-31", "03-30"), "differs_in_measure"),
        (GOLD.replace("not is_employee", "true").replace("03-31", "03-30"), "differs_in_filters"),
        (GOLD.replace("03-31", "03-30"), "differs_in_period"),
    ],
)
def test_the_most_basic_difference_is_the_cause(sql, cause):
    assert find_differences(sql, GOLD, LENDER).cause.name == cause
