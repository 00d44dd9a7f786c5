"""The gold models, written in plain SQL, against MetricFlow's reading of the semantic layer."""

from collections import defaultdict
from decimal import Decimal

from ledgerbench_adapter.formats.suite import Recipe
from tests.company.builds import rows

# The first and last months, a leap February, both clock changes, a quarter and a fiscal year.
PERIODS = {
    ("2024-01-01", "2024-01-31"),
    ("2024-02-01", "2024-02-29"),
    ("2025-03-01", "2025-03-31"),
    ("2025-11-01", "2025-11-30"),
    ("2026-01-01", "2026-01-31"),
    ("2025-04-01", "2025-06-30"),
    ("2024-02-01", "2025-01-31"),
}
EIGHTH_PLACE = Decimal("1e-8")


def plain_sql_gold(database):
    gold = defaultdict(dict)
    for metric, start, end, dimension, slice_value, value in rows(
        database, "from main_gold.gold_metrics"
    ):
        if (str(start), str(end)) in PERIODS:
            group_by = (dimension,) if dimension else ()
            gold[Recipe(metric=metric, start=start, end=end, group_by=group_by)][slice_value] = (
                value
            )
    return gold


def test_gold_covers_every_metric_and_period(bundled, manifest):
    covered = {(each.metric, str(each.start), str(each.end)) for each in plain_sql_gold(bundled)}
    names = [metric["name"] for metric in manifest["metrics"].values()]
    assert covered == {(name, *period) for name in names for period in PERIODS}


def test_gold_is_sliced_as_each_metric_declares(bundled, manifest):
    declared = {
        (metric["name"], tuple(metric["config"]["meta"].get("ledgerbench", {}).get("per", ())))
        for metric in manifest["metrics"].values()
    }
    assert {(each.metric, each.group_by) for each in plain_sql_gold(bundled)} == declared


def test_gold_equals_metricflow_for_every_metric(bundled, company):
    disagreements = []
    for recipe, expected in plain_sql_gold(bundled).items():
        actual = {
            row[0] if recipe.group_by else None: Decimal(row[-1])
            for row in company.gold.evaluate(recipe).result.rows
        }
        if actual.keys() != expected.keys() or any(
            abs(actual[key] - expected[key]) > EIGHTH_PLACE for key in expected
        ):
            disagreements.append((recipe, expected, actual))
    assert disagreements == []
