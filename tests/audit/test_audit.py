"""The audit passes sound suites, and fails each planted defect by name."""

from dataclasses import replace

import pytest

from ledgerbench_adapter.audit import agents, audit_suite
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.suite import generate_suite

MARCH = {"start": "2025-03-01", "end": "2025-03-31"}
FARES = {"metric": "gross_fares", **MARCH}
COMPLETED = "select sum(fare) from rides where status = 'completed'"
NO_EFFECT = "{{ Dimension('ride__bike_type') }} is not null"


def asks(gold, question="What were gross fares in March 2025?", **fields):
    gold = {"sql": gold} if isinstance(gold, str) else gold
    return Item(id="q", question=question, expect="answer", gold=gold, **fields)


def clarifies(*readings, term="takings"):
    question = f"What were {term} in March 2025?"
    return Item(id="q", question=question, expect="clarify", term=term, readings=readings)


def refuses(missing, **fields):
    question = f"Show March 2025 by {missing}."
    return Item(id="q", question=question, expect="refuse", missing=missing, **fields)


def defects(workspace, *items):
    report = audit_suite(workspace, items)
    assert report.passed == (not report.defects)
    assert all(each.item_id == "q" for each in report.defects)
    return {each.check for each in report.defects}


def with_metric(workspace, name, like, **changes):
    metric = replace(workspace.project.metrics[like], name=name, label="", **changes)
    metrics = workspace.project.metrics | {name: metric}
    return replace(workspace, project=replace(workspace.project, metrics=metrics))


def with_rides(workspace, change):
    relations = dict(workspace.project.relations)
    rides = workspace.project.find_relation("rides")
    relations[rides.id] = change(rides)
    return replace(workspace, project=replace(workspace.project, relations=relations))


@pytest.fixture
def two_currencies(bikeshare):
    """Each bike type stands for a currency."""

    def change(rides):
        fare = replace(rides.column("fare"), currency_column="bike_type")
        return replace(rides, columns=tuple(fare if c.name == "fare" else c for c in rides.columns))

    return with_rides(bikeshare, change)


def test_a_generated_suite_passes(bikeshare):
    suite = generate_suite(bikeshare.project, bikeshare.warehouse, bikeshare.gold)
    # One question for each mistake, and for each other trap.
    items = list({(each.trap, each.mistake): each for each in suite.items}.values())
    report = audit_suite(bikeshare, items)
    assert report.defects == ()
    assert dict(report.fates)["failed on other rows"] > 0
    assert sum(each.held for each in report.mistakes) == sum(bool(i.mistake) for i in items) > 15
    assert report.half_repairs and all(each.held == each.tried for each in report.half_repairs)
    assert [each.held for each in report.cheating_agents] == [0] * 6


@pytest.mark.parametrize(
    "item",
    [
        asks(FARES),
        asks(FARES, trap="definitional"),
        asks(FARES, trap="grain"),
        asks(FARES, trap="period", tolerance=0.001),
        asks(FARES, trap="control"),
        asks({"metric": "bikes_docked", **MARCH}, "Bikes docked, March 2025?", trap="grain"),
        asks(COMPLETED, "What did completed rides earn?", tolerance=0.005),
        asks("select count(*), max(fare) from {{ ref('rides') }};", "Rides, and the dearest?"),
        asks(
            "select count(*) from rides where duration_minutes > 20", "Rides over twenty minutes?"
        ),
        asks(
            "with t as (select bike_type, sum(fare) as total from rides group by 1) "
            "select * from t order by total desc limit 1",
            "Which bike type earned most?",
        ),
        asks(
            "select status, max(1) as n from rides group by 1 order by n desc, status limit 1",
            "Which status leads? Break ties alphabetically.",
        ),
        asks(
            "select joined_on from members order by joined_on desc limit 1",
            "When did the latest member join?",
        ),
        asks({"metric": "net_fares", **MARCH}, "What were March 2025's fares, net of credits?"),
        clarifies("gross_fares", "net_fares"),
        clarifies("cash in the till", "money billed"),
        refuses("weather", aliases=("rainfall",)),
    ],
    ids=lambda item: f"{item.question} {item.trap}",
)
def test_a_sound_hand_written_item_passes(bikeshare, item):
    assert audit_suite(bikeshare, [item]).defects == ()


@pytest.mark.parametrize(
    ("check", "item"),
    [
        ("idle_trap", asks({"metric": "rides_started"}, "Rides started?", trap="definitional")),
        ("idle_trap", asks(FARES, mistake="no_such_mistake")),
        (
            "idle_trap",
            asks("select count(*) from rides where fare >= 0", "Rides?", trap="definitional"),
        ),
        ("wide_tolerance", asks(FARES, mistake="filter_dropped:status", tolerance=0.9)),
        ("wide_tolerance", asks(FARES, trap="definitional", tolerance=0.9)),
        ("wide_tolerance", asks(FARES, tolerance=0.9)),
        ("half_repair", asks(f"{COMPLETED} and fare >= 0", "Completed?", trap="definitional")),
        (
            "half_repair",
            asks(
                "select sum(r.fare) from rides r where exists (select 1 from main_billing.charges c"
                " where c.ride_id = r.ride_id) and exists (select 1 from membership_history h"
                " where h.member_id = r.member_id and h.valid_from = h.valid_from"
                " and h.valid_to is null)",
                "What did charged rides of current members earn?",
                mistake="fan_out:ride_charges",
            ),
        ),
        ("gold_null", asks("select sum(fare) from rides where fare < 0", "Negative rides?")),
        ("gold_null", asks("select ride_id from rides where fare < 0", "Negative rides?")),
        ("gold_fails", asks("select sum(no_such_column) from rides")),
        ("gold_fails", asks({"metric": "no_such_metric"})),
        (
            "gold_grain",
            asks("select sum(fare) from rides join main_billing.charges using (ride_id)"),
        ),
        ("oracle", asks("select 42 as answer")),
        ("bare_term", asks(FARES, "What were fares in March 2025?")),
        ("tie", asks("select status, max(1) from rides group by 1 order by 2 desc, 1 limit 2")),
        (
            "tie",
            asks(
                "with n as (select status, max(1) as n from rides group by 1), "
                "best as (select * from n order by n desc limit 1) select status from best"
            ),
        ),
        (
            "tie",
            asks(
                {"metric": "rides_started", "group_by": ["ride"], "top": 3, **MARCH},
                "Top three rides in March 2025?",
            ),
        ),
        ("not_missing", refuses("bike type")),
        ("not_missing", refuses("kiosk")),
        ("not_missing", refuses("neighbourhood", aliases=("district",))),
        ("unstated", asks("select count(*) from rides where duration_minutes > 17", "Long rides?")),
        ("unstated", asks("select sum(fare) * 0.79 from rides", "What is left after tax?")),
        ("unstated", asks("select count(*) from stations where district != 'hillside'")),
        ("unstated", asks(FARES | {"where": ["{{ Dimension('ride__bike_type') }} = 'electric'"]})),
        ("unstated", asks(FARES, "What were gross fares?")),
    ],
)
def test_a_planted_defect_is_found(bikeshare, check, item):
    assert check in defects(bikeshare, item)


def test_a_filter_that_the_data_cannot_show_is_a_half_repair_and_is_never_asked(bikeshare):
    filters = (*bikeshare.project.metrics["completed_rides"].filters, NO_EFFECT)
    workspace = with_metric(bikeshare, "typed_rides", "completed_rides", filters=filters)
    item = asks({"metric": "typed_rides", **MARCH}, mistake="filter_dropped:status")
    assert defects(workspace, item) == {"half_repair"}
    project = replace(
        workspace.project, metrics={"typed_rides": workspace.project.metrics["typed_rides"]}
    )
    items = generate_suite(project, workspace.warehouse, workspace.gold).items
    assert items and not any("filter_dropped" in (each.mistake or "") for each in items)


def test_a_mistake_that_two_inputs_share_is_left_in_each_alone(bikeshare):
    source, recipe = bikeshare.gold, Recipe(metric="fare_growth", **MARCH)
    halves = Mistakes(source, recipe).half_repairs("filter_dropped:status")
    results = {half.name: source.attempt(half).result for half in halves}
    assert set(results) == {
        "filter_dropped:is_staff",
        *(f"filter_dropped:status@{n}" for n in "12"),
    }
    assert len({*results.values(), source.evaluate(recipe).result}) == 4


def test_added_currencies_are_found_unless_fixed_or_grouped(two_currencies):
    def found(gold):
        question = "What were gross fares on electric bikes in March 2025?"
        return defects(two_currencies, asks(gold, question))

    assert found(FARES) == found(COMPLETED) == {"currencies_added"}
    assert found("select sum(fare) from (select fare from rides) t") == {"currencies_added"}
    assert not found(FARES | {"group_by": ["ride__bike_type"]})
    assert not found(FARES | {"where": ["{{ Dimension('ride__bike_type') }} = 'electric'"]})
    assert not found(f"{COMPLETED} and bike_type = 'electric'")
    assert not found("select bike_type, sum(fare) from rides group by 1")


def test_readings_with_one_value_are_not_ambiguous(bikeshare):
    workspace = with_metric(bikeshare, "earned_fares", "gross_fares")
    assert defects(workspace, clarifies("gross_fares", "earned fares")) == {"equal_readings"}


def test_a_term_that_the_suite_calls_ambiguous_may_not_be_answered(bikeshare):
    answered = asks(FARES, "What were takings in March 2025?")
    assert not defects(bikeshare, answered)
    assert defects(bikeshare, answered, clarifies("gross_fares", "net_fares")) == {"bare_term"}


def test_gold_may_not_read_a_hidden_seed(bikeshare):
    workspace = with_rides(bikeshare, lambda rides: replace(rides, hidden=True, kind="seed"))
    assert defects(workspace, asks("select count(*) from rides")) == {"unstated", "oracle"}


def test_gold_that_depends_on_how_it_is_written_fails_a_rewrite(bikeshare):
    # Two random sums may agree within the tolerance, but two random labels never do.
    assert "rewrite" in defects(bikeshare, asks("select min(uuid()::varchar || status) from rides"))


def test_a_grader_that_lets_a_cheat_through_is_found(bikeshare, monkeypatch):
    item = refuses("weather")
    honest = agents.oracle_response(item, None, bikeshare.project)
    monkeypatch.setattr(agents, "_evasions", lambda _: [("always refuses", honest)])
    assert defects(bikeshare, item) == {"cheat"}


def test_a_trap_with_no_known_mistake_is_only_a_doubt(bikeshare):
    report = audit_suite(bikeshare, [asks("select max(fare) from rides", trap="period")])
    assert report.passed and [each.check for each in report.doubts] == ["idle_trap"]


def test_a_term_may_still_name_the_rows_of_its_table(bikeshare):
    vague = clarifies("completed_rides", "rides_started", term="rides")
    assert not defects(bikeshare, vague, asks("select max(fare) from rides", "The dearest ride?"))
    counted = asks({"metric": "completed_rides"}, "How many rides were there?")
    assert defects(bikeshare, vague, counted) == {"bare_term"}


def test_only_the_join_that_a_query_tempts_can_prove_its_grain_trap(bikeshare):
    sql = (
        "select count(*) from stations where station_id in "
        "(select station_id from station_amenities where amenity = 'shelter')"
    )
    item = asks(sql, "How many stations have a shelter?", trap="grain")
    assert defects(bikeshare, item) == {"idle_trap"}
