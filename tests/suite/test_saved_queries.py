from dataclasses import replace

import pytest

from ledgerbench_adapter.gold import GoldSource
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.suite import generate_suite
from ledgerbench_adapter.workspace import open_workspace
from tests.dbt_projects import built_project

MONTHLY = "TimeDimension('metric_time', 'month')"


@pytest.fixture(scope="module")
def gym():
    with open_workspace(Settings(project_dir=built_project("gym"))) as workspace:
        yield workspace


def suite_with(gym, condition):
    where = {"where_filters": [{"where_sql_template": condition}]}
    query = {"metrics": ["signups"], "group_by": [MONTHLY], "where": where}
    saved = {"saved_queries": [{"name": "board_pack", "query_params": query}]}
    artifacts = replace(gym.artifacts, semantic_manifest=gym.artifacts.semantic_manifest | saved)
    project = replace(gym.project, metrics={"signups": gym.project.metrics["signups"]})
    return generate_suite(project, gym.warehouse, GoldSource(project, artifacts, gym.warehouse))


def test_a_saved_query_is_asked_with_its_grouping_and_its_filter(gym):
    condition = "{{ Dimension('member__plan') }} = 'student'"
    (asked,) = [
        item
        for item in suite_with(gym, condition).items
        if item.gold and item.gold.group_by and item.gold.where == (condition,)
    ]
    assert asked.gold.group_by == ("metric_time__month",) and "student" in asked.question.lower()


def test_a_filter_that_cannot_be_worded_is_named_in_coverage(gym):
    gaps = suite_with(gym, "{{ Dimension('member__plan') }} like 'b%'").coverage.gaps
    assert any(gap.about == "board_pack" and "filter" in gap.reason for gap in gaps)
