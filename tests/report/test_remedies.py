from dataclasses import replace

import pytest
import yaml

from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.formats.verdict import AxisVerdict
from ledgerbench_adapter.grading.definitional import find_differences
from ledgerbench_adapter.project.metrics import Dimension, Entity, Measure, Metric, SemanticModel
from ledgerbench_adapter.project.model import Column
from ledgerbench_adapter.report.explain import expectation
from ledgerbench_adapter.report.remedies import what_to_change
from tests.report.runs import GOLD, attempt, item, run_of, scored
from tests.support import project, relation

COLUMNS = [Column("fee", "decimal"), Column("billed", "decimal", "The fee with tax.")]
COLUMNS += [Column("loan_id", "int"), Column("lent_on", "date"), Column("branch", "text")]
FEE = Measure("fee", "loans", "sum", "fee", "lent_on")
LIBRARY = project(
    relation("loans", COLUMNS, "loan_id", yaml_path="models/loans.yml"),
    relation("renewals", "loan_id int, fee decimal", path="models/renewals.sql"),
    semantic_models={
        "loans": SemanticModel(
            "loans",
            "model.test.loans",
            entities=(Entity("loan", "primary", "loan_id"),),
            dimensions=(Dimension("lent_on", "lent_on", True), Dimension("desk", "branch")),
        )
    },
    metrics={
        "fees": Metric("fees", "simple", measure=FEE, path="models/fees.yml"),
        "recent": Metric("recent", "cumulative", measure=FEE, window="90 day"),
    },
)
RIGHT = "select sum(fee) from loans where lent_on between '2025-03-01' and '2025-03-31'"


def run_with(*queries, **axes):
    attempts = []
    for number, sql in enumerate(queries):
        found = find_differences(sql, RIGHT, LIBRARY)
        wrong = AxisVerdict(status="fail", reason="; ".join(found.phrases), cause=found.cause)
        axes = axes or {"definitional": wrong}
        attempts.append(attempt(item(f"q{number}"), said={"sql": sql}, **axes))
        axes = {}
    run = run_of(*attempts)
    gold = GOLD.model_copy(update={"sql": RIGHT})
    return replace(run, project=LIBRARY, gold=dict.fromkeys(run.items, gold))


def test_the_column_used_and_the_one_meant_are_named_and_documented():
    run = run_with(RIGHT.replace("fee", "billed"))
    remedy = what_to_change(scored(run).attempts[0], run)
    facts = dict(remedy.facts)
    assert facts["Used"] == "`loans.billed`: The fee with tax."
    assert facts["Meant"] == "`loans.fee`: No description."
    pastes = {file: yaml.safe_load(text) for file, text in remedy.pastes}
    assert [each["name"] for each in pastes["models/loans.yml"]["models"][0]["columns"]] == ["fee"]
    assert "sum(fee)" in pastes["models/fees.yml"]["metrics"][0]["description"]


def test_wrong_answers_are_grouped_by_the_difference_itself():
    ends = [RIGHT.replace("03-31", day) for day in ("03-30", "03-15")]
    groups = scored(run_with(*ends, RIGHT.replace("fee", "billed"))).cause_groups
    assert [(each.title, len(each.attempts)) for each in groups] == [
        ("Ends the period too early", 2),
        ("Measures sum(loans.billed), where gold measures sum(loans.fee)", 1),
    ]


def test_a_missing_key_comes_with_its_test():
    undecided = AxisVerdict(status="unknown", reason="renewals has no declared key.")
    run = run_with(
        "select sum(loans.fee) from loans join renewals using (loan_id)", grain=undecided
    )
    ((file, text),) = what_to_change(scored(run).attempts[0], run).pastes
    assert "models/renewals.sql" in file
    assert "unique" in yaml.safe_load(text)["models"][0]["columns"][0]["data_tests"]


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"metric": "fees"}, "from 2025-03-01 up to and including 2025-03-31."),
        ({"metric": "recent"}, "from 2025-01-01 up to and including 2025-03-31."),
        (
            {"metric": "fees", "where": ["{{ Dimension('loan__desk') }} = 'a'"]},
            "loans.branch = 'a'.",
        ),
        (
            {"metric": "gone", "where": ["{{ Dimension('loan__desk') }} = 'a'"]},
            " loan__desk = 'a'.",
        ),
    ],
)
def test_what_is_expected_has_its_real_period_and_no_jinja(fields, said):
    recipe = Recipe(start="2025-03-01", end="2025-03-31", **fields)
    assert expectation(item("a", gold=recipe), LIBRARY).endswith(said)
