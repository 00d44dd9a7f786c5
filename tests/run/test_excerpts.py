import json
import re
from collections import defaultdict
from statistics import mean

import pytest
from sqlglot import exp

from benchmarks.speed.support.large_project import write_large_project
from ledgerbench_adapter import limits
from ledgerbench_adapter.audit.open_book import OpenBook
from ledgerbench_adapter.books import books_of, define_metric, plan_excerpts, with_inputs
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.formats.wire import Budget
from ledgerbench_adapter.gold.lineage import relations_read
from ledgerbench_adapter.run.requests import RequestMaker
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.suite import SuiteOptions, generate_suite
from ledgerbench_adapter.workspace import open_workspace
from tests.cli.driving import item, run, write_lines

LIMIT = 50_000
BUDGET = Budget(max_calls=1, timeout_s=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_large_project(tmp_path_factory.mktemp("large"), lines=6)


@pytest.fixture(scope="module")
def large(folder):
    with open_workspace(Settings(project_dir=folder)) as workspace:
        yield workspace


@pytest.fixture(scope="module")
def items(large):
    return generate_suite(large.project, large.warehouse, large.gold, SuiteOptions(limit=36)).items


def requests(workspace, items, limit=LIMIT, book="open"):
    gold = {each.id: workspace.gold.evaluate(each.gold) for each in items if each.gold}
    maker = RequestMaker(workspace.project, BUDGET, plan_excerpts(workspace, items, gold, limit))
    return [maker.request(each, book) for each in items]


def tables_in(request):
    return re.findall(r"CREATE TABLE (?:\w+\.)?(\S+) \(", request.schema_ddl)


def metrics_in(request):
    return re.findall(r"^### .+ \(`(\w+)`\)$", request.context_pack, re.MULTILINE)


def size_of(request):
    return len(request.schema_ddl) + len(request.context_pack)


def assert_settles(workspace, request, recipe):
    project = workspace.project
    read = relations_read(workspace.gold.sql(recipe), project)
    assert {each.identifier for each in read if not each.hidden} <= set(tables_in(request))
    for metric in with_inputs(project, [project.metrics[recipe.metric]] if recipe.metric else []):
        assert define_metric(project, metric) in request.context_pack


def vague(**fields):
    """A question whose words point to nothing."""
    return Item(**{"id": "q", "question": "And how did that go?", "expect": "answer"} | fields)


def test_ordinary_projects_are_sent_whole(company, bikeshare):
    for workspace in (company, bikeshare):
        assert books_of(workspace.project).whole_size < limits.SCHEMA_CHARACTERS / 3
        assert plan_excerpts(workspace, [], {}, limits.SCHEMA_CHARACTERS) is None


def test_every_question_can_be_settled_from_its_excerpt(large, items):
    for each, request in zip(items, requests(large, items), strict=True):
        assert len(tables_in(request)) < len(large.project.visible) / 3
        for recipe in filter(None, (each.gold, each.follow_up)):
            assert_settles(large, request, recipe)
        assert set(each.readings) <= set(metrics_in(request))


@pytest.mark.parametrize("name", ["company", "bikeshare"])
def test_the_smallest_excerpt_holds_what_any_metric_needs(name, request):
    workspace = request.getfixturevalue(name)
    for metric in workspace.project.metrics:
        asked = vague(expect="clarify", term="that", readings=(metric,))
        (sent,) = requests(workspace, [asked], limit=1)
        assert_settles(workspace, sent, Recipe(metric=metric))


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe(metric="net_candle_revenue"),
        Recipe(metric="book_units", group_by=("book_order__book_account__tier",)),
        Recipe(sql="select count(*) from int_camera_permits join {{ ref('offices') }} on true"),
    ],
)
def test_what_the_wording_misses_is_added_at_the_same_size(large, recipe):
    sent, blind = requests(large, [vague(gold=recipe), vague(expect="refuse", missing="rain")])
    assert_settles(large, sent, recipe)
    assert size_of(sent) == pytest.approx(size_of(blind), rel=0.05)


def test_a_reading_in_plain_words_brings_its_table(large):
    asked = vague(expect="clarify", term="that", readings=("carpet permits", "bakery pallets"))
    assert {"carpet_permits", "bakery_pallets"} <= set(tables_in(*requests(large, [asked], 1)))


def test_a_refusal_is_sent_the_metric_that_it_names(large):
    asked = vague(question="Net candle revenue by weather?", expect="refuse", missing="weather")
    assert_settles(large, *requests(large, [asked]), Recipe(metric="net_candle_revenue"))


def test_the_table_that_tempts_is_sent_whatever_the_trap(large):
    asked = vague(question="Gross book revenue?", gold=Recipe(metric="gross_book_revenue"))
    assert {"book_items", "book_refunds"} <= set(tables_in(*requests(large, [asked])))


def test_the_same_words_get_the_same_excerpt_whatever_is_expected(large, items):
    twins = [vague(question=e.question, expect="refuse", missing="rain") for e in items]
    sent = [(each.schema_ddl, each.context_pack) for each in requests(large, [*items, *twins])]
    assert sent[: len(items)] == sent[len(items) :]


@pytest.mark.parametrize(
    ("feature", "spread"),
    [
        (size_of, 0.03),
        (lambda request: len(request.schema_ddl), 0.1),
        (lambda request: len(tables_in(request)), 0.1),
        (lambda request: request.context_pack.index("## Tables"), 0.05),
        # The same room holds fewer of the longer definitions.
        (lambda request: len(metrics_in(request)), 0.2),
    ],
)
def test_size_and_make_up_are_alike_for_every_trap(large, items, feature, spread):
    by_trap = defaultdict(list)
    for each, request in zip(items, requests(large, items), strict=True):
        by_trap[each.trap].append(feature(request))
    means = [mean(values) for values in by_trap.values()]
    assert len(means) == 6
    assert max(means) <= min(means) * (1 + spread)


def test_order_is_by_name_and_the_limit_is_kept(large, items):
    for request in requests(large, items):
        assert tables_in(request) == sorted(tables_in(request))
        assert metrics_in(request) == sorted(metrics_in(request))
        assert 0.9 * LIMIT < size_of(request) <= LIMIT


def test_neither_the_book_nor_the_order_of_asking_changes_the_tables(large, items):
    closed = requests(large, items[::-1], book="closed")[::-1]
    assert [e.schema_ddl for e in closed] == [e.schema_ddl for e in requests(large, items)]
    assert {each.context_pack for each in closed} == {None}


def test_where_one_question_outgrows_the_limit_all_grow(large, items, caplog):
    sizes = [size_of(each) for each in requests(large, items, limit=100)]
    assert min(sizes) > 0.85 * max(sizes)
    assert "needs more than the limit" in caplog.text


def test_the_audit_of_a_large_project_trusts_only_what_is_sure_to_be_sent(large, monkeypatch):
    asked = vague(gold=Recipe(metric="book_units"))
    gold, elsewhere = large.gold.evaluate(asked.gold), exp.Literal.string("permit")
    assert OpenBook(large.project, large.artifacts).text_for(asked, gold).states(elsewhere)
    monkeypatch.setattr(limits, "SCHEMA_CHARACTERS", LIMIT)
    text = OpenBook(large.project, large.artifacts).text_for(asked, gold)
    assert not text.states(elsewhere)
    assert text.states(exp.Literal.string("quantity"))


@pytest.mark.parametrize(("limit", "recorded"), [(LIMIT, LIMIT), (0, None), (10**7, None)])
def test_the_flag_decides_what_is_sent_and_recorded(folder, tmp_path, limit, recorded):
    suite = write_lines(tmp_path / "s.jsonl", item("book orders", "select count(*) from offices"))
    agent = tmp_path / "agent.py"
    agent.write_text(
        "def ask(request):\n"
        "    return {'action': 'answer', 'value': request.schema_ddl.count('CREATE TABLE')}\n"
    )
    flags = ["--project-dir", folder, "--suite", suite, "--book", "closed", "--out", tmp_path / "r"]
    run("grade", *flags, "--agent", f"python:{agent}:ask", "--max-schema-size", limit)
    profile = json.loads((tmp_path / "r/run.json").read_text())["profile"]
    shown = int(json.loads((tmp_path / "r/traces.jsonl").read_text())["response"]["value"])
    assert profile.get("excerpt_size") == recorded
    assert shown < 80 if recorded else shown == 240
    assert ("an excerpt of" in (tmp_path / "r/report.html").read_text()) == bool(recorded)
