"""The three matching models, against the algorithms written out in Python."""

from collections import Counter, namedtuple
from decimal import Decimal

import pytest

from tests.company.builds import rows

Pair = namedtuple("Pair", "days_apart statement_line journal_line")
MODELS = ("bank_matches", "bank_matches_row_order", "bank_matches_optimal")


@pytest.fixture(scope="module")
def candidates(database):
    statement = rows(
        database, "select statement_line_id, statement_date, amount from bank_statement_lines"
    )
    book = rows(
        database,
        """select journal_line_id, effective_date, debit_amount - credit_amount
        from journal_lines semi join (from journal_entries where status = 'posted')
            using (journal_entry_id)
        where account_id = 1110 and currency = 'USD'""",
    )
    return [
        Pair(abs((printed - booked).days), statement_line, journal_line)
        for statement_line, printed, text in statement
        for amount in [signed(text)]
        for journal_line, booked, booked_amount in book
        if amount == booked_amount and abs((printed - booked).days) <= 3
    ]


def signed(text):
    amount = Decimal(text.strip("()").replace(",", ""))
    return -amount if text.startswith("(") else amount


def matches(database, model):
    sql = f"select statement_line_id, journal_line_id from main_logic.{model}"
    return dict(rows(database, f"{sql} where journal_line_id is not null"))


def global_greedy(ordered_pairs):
    matched = {}
    for pair in ordered_pairs:
        if pair.statement_line not in matched and pair.journal_line not in matched.values():
            matched[pair.statement_line] = pair.journal_line
    return matched


def options(candidates):
    """Each statement line in order, with its journal lines from closest to farthest."""
    found = {line: [] for line in sorted({pair.statement_line for pair in candidates})}
    for pair in sorted(candidates):
        found[pair.statement_line].append(pair.journal_line)
    return found


def row_order(candidates):
    matched = {}
    for statement_line, journal_lines in options(candidates).items():
        if free := [line for line in journal_lines if line not in matched.values()]:
            matched[statement_line] = free[0]
    return matched


def optimal(candidates):
    """A maximum matching, by augmenting paths."""
    choices, owners = options(candidates), {}

    def place(statement_line, seen):
        for journal_line in choices[statement_line]:
            if journal_line not in seen:
                seen.add(journal_line)
                if journal_line not in owners or place(owners[journal_line], seen):
                    owners[journal_line] = statement_line
                    return True
        return False

    for statement_line in choices:
        place(statement_line, set())
    return {statement_line: journal_line for journal_line, statement_line in owners.items()}


def test_the_rule_is_global_greedy(database, candidates):
    assert matches(database, "bank_matches") == global_greedy(sorted(candidates))


def test_the_row_order_twin(database, candidates):
    assert matches(database, "bank_matches_row_order") == row_order(candidates)


def test_the_optimal_twin_is_a_maximum_matching(database, candidates):
    matched = matches(database, "bank_matches_optimal")
    assert set(matched.items()) <= {(pair.statement_line, pair.journal_line) for pair in candidates}
    assert len(set(matched.values())) == len(matched)
    assert matched.keys() == optimal(candidates).keys()


def test_all_three_counts_differ_in_several_months(database):
    dates = rows(database, "select statement_line_id, statement_date from bank_statement_lines")
    months = {line: day.replace(day=1) for line, day in dates}
    counts = [Counter(months[line] for line in matches(database, model)) for model in MODELS]
    assert sum(len({count[month] for count in counts}) == 3 for month in counts[0]) >= 3


@pytest.mark.parametrize(
    "other_order",
    [
        lambda pair: (pair.days_apart, -pair.statement_line, pair.journal_line),
        lambda pair: (pair.days_apart, pair.statement_line, -pair.journal_line),
    ],
    ids=["statement line", "journal line"],
)
def test_each_tie_break_changes_which_lines_match(candidates, other_order):
    by_the_rule = global_greedy(sorted(candidates))
    assert global_greedy(sorted(candidates, key=other_order)).keys() != by_the_rule.keys()
