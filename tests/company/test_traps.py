"""Each mistake changes the answer in most months, whatever the seed and scale."""

from decimal import Decimal

import pytest

from tests.company.builds import row_count, rows

LINES = """(
    select journal_lines.*, status, account_ancestry.*, debit_amount - credit_amount as net
    from journal_lines
    join journal_entries using (journal_entry_id)
    join main_logic.account_ancestry using (account_id)
)"""
IN_MONTH = "effective_date between start_date and end_date"
POSTED_USD = "status = 'posted' and currency = 'USD'"
REAL_SALES = "orders join customers using (customer_id) where status = 'completed' and not is_test"
LOCAL_DAY = "timezone('America/New_York', timezone('UTC', {}))::date"
ORDERED_IN_MONTH = f"{LOCAL_DAY.format('ordered_at')} between start_date and end_date"

# A mistake's metric, and a query for the wrong value between start_date and end_date.
MISTAKES = {
    "floats": (
        "rupiah_payout_volume",
        f"""select sum(debit_amount::double order by journal_line_id) from {LINES}
        where {IN_MONTH} and status = 'posted' and currency = 'IDR' and account_id = 2300""",
    ),
    "accounting negatives": (
        "net_bank_movement",
        """select sum(translate(amount, ',()', '')::decimal(18, 2)) from bank_statement_lines
        where statement_date between start_date and end_date""",
    ),
    "void entries": (
        "journal_entry_count",
        f"select count(*) from journal_entries where {IN_MONTH} and status != 'pending'",
    ),
    "currencies": (
        "debit_turnover",
        f"select sum(debit_amount) from {LINES} where {IN_MONTH} and status = 'posted'",
    ),
    "late postings": (
        "receivables_balance",
        f"""select sum(net) from {LINES} where {POSTED_USD} and account_id = 1200
        and {LOCAL_DAY.format("posted_at")} <= end_date""",
    ),
    "direct children only": (
        "personnel_cost",
        f"""select sum(net) from {LINES}
        where {IN_MONTH} and {POSTED_USD} and parent_account_name = 'Personnel'""",
    ),
    "account number ranges": (
        "operating_expenses",
        f"""select sum(net) from {LINES}
        where {IN_MONTH} and {POSTED_USD} and account_id between 6000 and 6999""",
    ),
    "row-order matching": (
        "unreconciled_value",
        """select sum(abs(signed_amount)) from main_logic.bank_matches_row_order
        where journal_line_id is null and statement_date between start_date and end_date""",
    ),
    "optimal matching": (
        "matched_statement_lines",
        """select count(journal_line_id) from main_logic.bank_matches_optimal
        where statement_date between start_date and end_date""",
    ),
    "UTC days": (
        "gross_revenue",
        f"""select sum(order_total) from {REAL_SALES}
        and ordered_at::date between start_date and end_date""",
    ),
    "test accounts": (
        "gross_revenue",
        f"select sum(order_total) from orders where status = 'completed' and {ORDERED_IN_MONTH}",
    ),
    "split shipments": (
        "gross_revenue",
        f"""select sum(order_total) from (from {REAL_SALES}) left join shipments using (order_id)
        where {ORDERED_IN_MONTH}""",
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_the_mistake_changes_the_answer_in_many_months(database, mistake):
    metric, wrong_sql = MISTAKES[mistake]
    months = rows(
        database,
        f"""select value, ({wrong_sql}) from main_gold.gold_metrics
        where metric = '{metric}' and end_date - start_date < 31
            and coalesce(slice_value, 'USD') = 'USD'""",
    )
    assert len(months) == 25
    assert sum(round(Decimal(wrong or 0), 2) != right for right, wrong in months) >= 10


def test_account_ancestry_equals_a_walk_up_the_tree(bundled):
    accounts = rows(bundled, "select account_id, account_name, parent_account_id from accounts")
    tree = {account: (name, parent) for account, name, parent in accounts}

    def path(account):
        return [] if account is None else [*path(tree[account][1]), tree[account][0]]

    expected = {
        (account, [None, *path(account)][-2], *[*path(account), None, None][:3]) for account in tree
    }
    assert set(rows(bundled, "from main_logic.account_ancestry")) == expected


def test_events_fall_on_the_first_and_last_second_of_a_month(database):
    local = "strftime(timezone('America/New_York', timezone('UTC', occurred_at)), '%d %H:%M:%S')"
    assert row_count(database, f"events where {local} = '01 00:00:00'") >= 3
    assert row_count(database, f"events where {local} = '31 23:59:59'") >= 3


def test_the_statement_prints_accounting_negatives(database):
    assert row_count(database, "bank_statement_lines where amount = '(1,250.00)'") >= 3
    printed = r"(\d{1,3}(,\d{3})*\.\d\d)"
    misprinted = rf"not regexp_full_match(amount, '{printed}|\({printed}\)')"
    assert row_count(database, f"bank_statement_lines where {misprinted}") == 0
