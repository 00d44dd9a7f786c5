import random

import duckdb
import pytest
import sqlglot

from ledgerbench_adapter.agents.kinds.naive import answer_naively
from ledgerbench_adapter.formats.wire import Budget, Request

DDL = """
CREATE TABLE dim_members (member_id INTEGER, region VARCHAR, joined_on DATE, tags INTEGER[]);
CREATE TABLE loans (
  loan_id INTEGER,
  member_id INTEGER,
  "group" VARCHAR,
  late_fee DECIMAL(9,2),
  pages INTEGER,
  lent_at TIMESTAMP
);
CREATE TABLE renewals (renewal_id INTEGER, loan_id INTEGER, extra STRUCT(a INTEGER, b TEXT));
"""
ROWS = """
INSERT INTO dim_members VALUES (1, 'North', '2023-05-01', []), (2, 'O''Hare', '2024-02-01', []);
INSERT INTO loans VALUES
  (1, 1, 'a', 1, 100, '2024-01-31 23:00'), (2, 1, 'b', 2, 200, '2024-02-01'),
  (3, 2, 'b', 6, 600, '2025-02-01');
INSERT INTO renewals VALUES (1, 1, NULL), (2, 1, NULL);
"""


def ask(question, dialect="duckdb", ddl=DDL):
    budget = Budget(max_calls=1, timeout_s=1)
    return answer_naively(
        Request(
            item_id="q",
            question=question,
            schema_ddl=ddl,
            context_pack=None,
            dialect=dialect,
            budget=budget,
        )
    )


@pytest.fixture(scope="module")
def library():
    with duckdb.connect() as connection:
        yield connection.execute(DDL + ROWS)


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("How many loans are there?", [(3,)]),
        ("How many loans were there in January 2024?", [(1,)]),
        ("In 2024, how many members joined?", [(1,)]),
        ("How many members did we have as of 31 December 2023?", [(1,)]),
        ("How many members had loans?", [(2,)]),
        ("How many pages were lent in Q1 2024?", [(300,)]),
        ("What were our late fees in 2024?", [(3,)]),
        ("What is the average late fee?", [(3,)]),
        ("What was the highest late fee?", [(6,)]),
        ("What were late fees for the North region in 2024?", [(3,)]),
        ('Show me late fees for members whose region is "O\'Hare".', [(6,)]),
        ("What were late fees for North members?", [(3,)]),
        ("How many loans were there in March 2023, by date lent and with no exclusions?", [(0,)]),
        ("How many loans were there in the 7 days to 6 February 2024?", [(2,)]),
        ("Break down late fees by region.", [("North", 3), ("O'Hare", 6)]),
        ("For each group, how many loans were there in 2024?", [("a", 1), ("b", 1)]),
        ("Which region had the highest late fees?", [("O'Hare", 6)]),
        ("List the top two groups by pages.", [("b", 800), ("a", 100)]),
    ],
)
def test_plain_questions_are_answered_rightly(library, question, rows):
    assert library.execute(ask(question).sql).fetchall() == rows


def test_it_groups_by_a_unit_of_time(library):
    rows = library.execute(ask("Show me pages in 2024 by month.").sql).fetchall()
    assert [(start.month, pages) for start, pages in rows] == [(1, 100), (2, 200)]


def test_it_joins_a_table_that_the_question_names_with_no_thought_of_grain(library):
    response = ask("What were late fees for loans that have renewals?")
    assert library.execute(response.sql).fetchall() == [(2,)]


def test_its_assumptions_say_what_the_query_does():
    assert ask("What were late fees for the North region in March 2024?").assumptions == (
        "Summed loans.late_fee.",
        "Joined to dim_members.",
        "Only rows where region is 'north'.",
        "Dated by loans.lent_at.",
        "The period is 2024-03-01 to 2024-03-31, inclusive.",
    )


def test_it_refuses_where_no_word_matches():
    assert ask("Will it snow?").action == "refuse"
    assert ask("How many loans?", ddl="").action == "refuse"


@pytest.mark.parametrize(
    ("dialect", "month"),
    [("postgres", "DATE_TRUNC('MONTH', "), ("bigquery", ", MONTH)"), ("spark", "'MONTH')")],
)
def test_it_writes_the_dialect_asked_for(dialect, month):
    ddl = "CREATE TABLE lib.loans (pages INT, lent_at TIMESTAMP);"
    sql = ask("Show me pages in 2024 by month.", dialect, ddl).sql
    assert month in sql
    assert sqlglot.parse_one(sql, dialect=dialect).find(sqlglot.exp.Table).db == "lib"


def test_any_jumble_of_words_gives_a_query_that_runs(library):
    chance = random.Random(5)
    words = [
        "how many",
        "average",
        "lowest",
        "loans",
        "members",
        "renewals",
        "late fee",
        "pages",
        "tags",
        "extra",
        "by region",
        "by",
        "per week",
        "for each group",
        "top 3",
        "which",
        "had the most",
        "in 2024",
        "as of 31 December 9999",
        "for the x'; region",
        "where group is 'a\\'",
        "since March 2024",
        ",",
        "?",
        "{}",
    ]
    queries = {ask(" ".join(chance.choices(words, k=6))).sql for _ in range(300)} - {None}
    assert len(queries) > 50
    for sql in queries:
        library.execute(sql)
