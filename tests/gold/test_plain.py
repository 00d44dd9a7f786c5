"""Gold as a person would write it, against gold itself."""

import pytest

from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.grading.definitional.matching import reconciles

PERIOD = {"start": "2025-02-11", "end": "2025-03-20"}


@pytest.mark.parametrize(
    "fields",
    [
        {"metric": "lent"},
        {"metric": "borrower_count"},
        {"metric": "short_loans"},
        {"metric": "lent", "group_by": ["metric_time__month"]},
        {"metric": "lent", "growth_over": "1 month"},
    ],
)
def test_a_short_query_gives_golds_result(new_york, fields):
    recipe = Recipe(**PERIOD | fields)
    sql, result = new_york.gold.plain(recipe)
    assert reconciles(result, new_york.gold.evaluate(recipe), None)
    assert "subq" not in sql and "{{" not in sql


def test_a_recipe_of_sql_is_left_as_it_was_written(lender):
    assert lender.gold.plain(Recipe(sql="select 1 as one")) is None


@pytest.mark.parametrize("group_by", [[], ["metric_time__month"]])
def test_every_kind_of_metric_has_a_short_query_or_none(lender, group_by):
    recipes = [Recipe(metric=name, group_by=group_by, **PERIOD) for name in lender.project.metrics]
    written = [each for each in map(lender.gold.plain, recipes) if each]
    assert len(recipes) / 3 < len(written) < len(recipes)
