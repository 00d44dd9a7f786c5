import re
from dataclasses import replace

import duckdb
import pytest

from ledgerbench_adapter.books import Books, define_metric
from ledgerbench_adapter.project.metrics import (
    DeclaredMistake,
    Dimension,
    Entity,
    Measure,
    Metric,
    MetricInput,
    SemanticModel,
)
from ledgerbench_adapter.project.model import (
    AmbiguousTerm,
    Column,
    Conventions,
    History,
    Key,
    Relationship,
)
from tests.support import project, relation

LOANS = relation(
    "loans",
    [
        Column("loan_id", "INTEGER"),
        Column("member_id", "INTEGER"),
        Column("state", "VARCHAR", "Void loans\nnever happened", accepted_values=("open", "void")),
        Column("fee", "DECIMAL(9,2)", currency_column="currency"),
        Column("currency", "VARCHAR"),
        Column("lent_at", "TIMESTAMP"),
    ],
    "loan_id",
    description="One row per loan.",
    rules=("Renewals are new loans.",),
)
MEMBERS = relation(
    "members",
    [Column("member_id", "INTEGER"), Column("faith", "TEXT", "", ("secret",), personal=True)],
    Key(("member_id",), where="valid_to is null"),
    Key(("faith",), broken=True),
    history=History(("member_id",), "valid_from", "valid_to"),
)
BANDS = relation(
    "secret_bands",
    [Column("member_id", "INTEGER"), Column("band", "TEXT", "Gold after ten loans.")],
    hidden=True,
    rules=("Ties go to the older member.",),
)
MEMBER = Entity("member", "primary", "member_id")
MODELS = [
    SemanticModel(
        "loans",
        LOANS.id,
        "loan",
        (Entity("loan", "primary", "loan_id"), replace(MEMBER, type="foreign")),
        (
            Dimension("state", "state"),
            Dimension("currency", "currency"),
            Dimension("is_costly", "fee > 5"),
            Dimension("lent", "lent_at", is_time=True),
        ),
    ),
    SemanticModel("members", MEMBERS.id, "member", (MEMBER,), (Dimension("faith", "faith"),)),
    SemanticModel("bands", BANDS.id, "member", (MEMBER,), (Dimension("band", "band"),)),
]
FEE = Measure("fee", "loans", "sum", "fee", "lent")
OPEN = "{{ Dimension('loan__state') }} = 'open' -- only\nand {{ Dimension('member__faith') }} > ''"
METRICS = [
    Metric(
        "fees",
        "simple",
        measure=FEE,
        filters=(OPEN, "{{ Dimension('member__band') }} = 'gold'"),
        per=("loan__currency",),
        phrases=("fees", "charges"),
        rules=("Waived fees count.",),
        mistakes=(DeclaredMistake("slip", "forgets the waivers", measure="fee * 2"),),
    ),
    Metric("weekly", "cumulative", measure=FEE, window="7 day"),
    Metric("yearly", "cumulative", measure=FEE, grain_to_date="year"),
    Metric(
        "held",
        "simple",
        measure=replace(
            FEE, non_additive_dimension="lent", window_choice="max", window_groupings=("member",)
        ),
    ),
    Metric("banded", "simple", measure=Measure("n", "bands", "count_distinct", "band")),
    Metric(
        "growth",
        "derived",
        expr="held - before",
        inputs=(MetricInput("held"), MetricInput("held", "before", offset="1 month")),
    ),
    Metric(
        "share",
        "ratio",
        inputs=(
            MetricInput("held", filters=("{{ Dimension('loan__is_costly') }}",)),
            MetricInput("held"),
        ),
    ),
]
PROJECT = project(
    LOANS,
    MEMBERS,
    BANDS,
    relationships=(
        Relationship(LOANS.id, "member_id", MEMBERS.id, "member_id"),
        Relationship(BANDS.id, "member_id", MEMBERS.id, "member_id"),
    ),
    semantic_models={model.name: model for model in MODELS},
    metrics={metric.name: metric for metric in METRICS},
    conventions=Conventions(
        "Asia/Tokyo", 4, "start", ("weather",), (AmbiguousTerm("takings", ("fees", "held")),)
    ),
)


def test_the_schema_has_names_and_types_alone():
    assert Books(PROJECT, [MEMBERS, BANDS]).schema_ddl() == (
        "CREATE TABLE members (\n  member_id INTEGER,\n  faith TEXT\n);"
    )
    assert Books(PROJECT).schema_ddl().count("CREATE TABLE") == 2


def test_awkward_names_are_spelt_as_a_query_needs_them():
    columns = [Column("group", "INTEGER"), Column('a "b"', "TEXT", quoted_name='A "b"')]
    tables = project(
        relation("order", columns, sql_name='"db"."main"."order"'),
        relation("order", columns, id="other", schema="raw", sql_name='"db"."raw"."order"'),
        relation("order", columns, id="same", kind="source", sql_name='"db"."main"."order"'),
    )
    with duckdb.connect() as connection:
        connection.execute("create schema raw;" + Books(tables).schema_ddl())
        names = connection.execute('select * from "order", raw."order"').description
    assert [name for name, *_ in names][:2] == ["group", 'A "b"']


@pytest.mark.parametrize(
    "fact",
    [
        "time zone Asia/Tokyo",
        "FY2020 runs from April 2020 through March 2021",
        "includes its first and its last day",
        '"takings" alone is ambiguous: it may mean fees or held',
        "holds nothing about weather",
        "Measure: `sum(fee)` over `loans`.\n- Dated by `lent_at`.",
        "`loans.state = 'open' and members.faith > ''`",
        "Left join on `loans.member_id = members.member_id`.",
        "Only rows where `band = 'gold'`",
        "Work them out for each `member_id`.\n\n- `band`: Gold after ten loans.",
        "Ties go to the older member.",
        "Never add across values of `loans.currency`",
        "Waived fees count.",
        "Also called charges.",
        "the 7 days ending on that day",
        "the year to date",
        "the latest day of `lent_at` in the period, for each `member_id`",
        "`count(distinct band)`, over rows that no table holds",
        "`before` is `held` for the period 1 month earlier",
        "`held` where `(loans.fee > 5)`, divided by `held`",
        "One row per `loan_id`.",
        "among the rows where `valid_to is null`",
        "until `valid_to`, excluded",
        "`state`: Void loans never happened. One of `open` or `void`.",
        "In the currency that `currency` gives.",
        '"is costly" means `fee > 5`',
        "Renewals are new loans.",
        "`loans.member_id` refers to `members.member_id` (many to one)",
    ],
)
def test_the_rulebook_states_what_gold_depends_on(fact):
    assert fact in Books(PROJECT).rulebook()


@pytest.mark.parametrize("secret", ["secret", "waivers", "fee * 2", "{{", "per `faith`"])
def test_the_rulebook_leaves_out(secret):
    assert secret not in Books(PROJECT).rulebook()


def test_a_chosen_metric_brings_its_inputs():
    book = Books(PROJECT).rulebook([LOANS.id], ["growth"])
    headings = [line for line in book.splitlines() if line.startswith("### ")]
    assert headings == ["### growth (`growth`)", "### held (`held`)", "### `loans`"]


def test_a_project_with_no_declarations_has_no_empty_section():
    book = Books(project(relation("loans", "fee integer"))).rulebook()
    assert "taken as stored" in book
    assert "fiscal" not in book
    assert "## Metrics" not in book


@pytest.mark.parametrize(
    ("expression", "test", "total"),
    [("1", "= 1", 3), ("coalesce(faith, 'none')", "= 'none'", 3), ("1", "is null", 40)],
)
def test_a_joined_dimension_is_null_for_a_row_with_no_match(expression, test, total):
    members = replace(MODELS[1], dimensions=(Dimension("mark", expression),))
    marked = replace(PROJECT, semantic_models={"loans": MODELS[0], "members": members})
    filters = ("{{ Dimension('member__mark') }} " + test,)
    text = define_metric(marked, Metric("marked", "simple", measure=FEE, filters=filters))
    where, on = re.findall(r"(?:rows where|Left join on) `(.+)`", text)
    query = f"""
        with loans(member_id, fee) as (values (1, 3), (2, 40)),
            members(member_id, faith) as (values (1, null))
        select sum(fee) from loans left join members on {on} where {where}
    """
    assert duckdb.sql(query).fetchall() == [(total,)]


def test_a_metric_is_never_also_called_by_the_title_of_another():
    returned = Metric("fees_by_return_date", "simple", measure=FEE, phrases=("fees", "dues"))
    assert "Also called dues." in define_metric(PROJECT, returned)
