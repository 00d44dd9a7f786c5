import re
from collections import Counter
from dataclasses import replace
from datetime import date

import pytest

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.gold import GoldSource
from ledgerbench_adapter.grading.definitional import reconciles
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.project.model import AmbiguousTerm, Conventions
from ledgerbench_adapter.suite import (
    SuiteOptions,
    describe_coverage,
    find_terms,
    generate_suite,
    uses_bare,
)
from ledgerbench_adapter.suite.coverage import TRAPS
from ledgerbench_adapter.suite.slices import template_literal


def generate(workspace, options=None, **changes):
    project = replace(workspace.project, **changes) if changes else workspace.project
    gold = GoldSource(project, workspace.artifacts, workspace.warehouse) if changes else None
    options = options or SuiteOptions()
    return generate_suite(project, workspace.warehouse, gold or workspace.gold, options)


def only(workspace, *names):
    return {name: workspace.project.metrics[name] for name in names}


def of_trap(suite, trap):
    return [item for item in suite.items if item.trap == trap]


@pytest.fixture(scope="module")
def bikeshare_suite(bikeshare):
    return generate(bikeshare)


@pytest.fixture(scope="module")
def company_suite(company):
    return generate(company)


@pytest.fixture(params=["bikeshare", "company"])
def generated(request):
    return request.getfixturevalue(request.param), request.getfixturevalue(f"{request.param}_suite")


def test_questions_are_many_distinct_and_cover_every_trap(generated):
    workspace, suite = generated
    assert len(suite.items) >= (100 if workspace.project.name == "bikeshare" else 300)
    assert len({item.id for item in suite.items}) == len(suite.items)
    assert len({item.question for item in suite.items}) == len(suite.items)
    assert suite.coverage.by_trap == Counter(item.trap for item in suite.items)
    assert min(suite.coverage.by_trap.values()) >= 5
    assert not suite.coverage.skipped


def test_each_trap_has_sound_gold_that_its_mistake_misses(generated):
    workspace, suite = generated
    for item in (item for item in suite.items if item.gold):
        gold = workspace.gold.evaluate(item.gold)
        assert gold.result.rows, item.question
        assert all(cell is not None for row in gold.result.rows for cell in row), item.question
        assert (item.mistake is None) == (item.trap == "control")
        if item.mistake:
            mistake = workspace.gold.attempt(
                Mistakes(workspace.gold, item.gold).named(item.mistake)
            )
            assert mistake.trap == item.trap
            assert not reconciles(mistake.result, gold, None), item.question


def test_every_form_is_asked_and_no_top_is_tied(generated):
    workspace, suite = generated
    recipes = [item.gold for item in suite.items if item.gold]
    assert any(recipe.where for recipe in recipes)
    assert any(recipe.group_by and not recipe.top for recipe in recipes)
    assert any(recipe.top for recipe in recipes)
    for recipe in (recipe for recipe in recipes if recipe.top):
        rows = workspace.gold.evaluate(recipe.model_copy(update={"top": None})).result.rows
        leaders = sorted((float(row[-1]) for row in rows), reverse=True)[: recipe.top + 1]
        assert len(set(leaders)) == recipe.top + 1


def test_questions_are_clean_english_with_no_bare_term(generated):
    workspace, suite = generated
    terms = find_terms(workspace.project)
    for item in suite.items:
        assert re.fullmatch(r"[A-Z][^_{}]+[.?]", item.question)
        assert not re.search(r"\b(\w+) \1\b|  ", item.question)
        bare = {term.text for term in terms if uses_bare(item.question, term)}
        assert item.term in bare if item.expect == "clarify" else not bare, item.question


def test_no_opening_is_peculiar_to_unanswerable_questions(company_suite):
    def openings(is_answerable):
        items = (each for each in company_suite.items if bool(each.gold) == is_answerable)
        return {item.question.split()[0] for item in items}

    assert openings(False) <= openings(True)


def test_a_join_question_comes_in_several_shapes(bikeshare_suite):
    joins = [item for item in bikeshare_suite.items if (item.mistake or "").startswith("fan_out")]
    assert len(joins) >= 5
    assert len({item.gold.related.shape for item in joins}) >= 3


def test_currencies_are_always_fixed_or_grouped(company, company_suite):
    checked = 0
    for recipe in (item.gold for item in company_suite.items if item.gold and item.gold.metric):
        for dimension in company.project.metrics[recipe.metric].per:
            assert dimension in recipe.group_by or any(dimension in w for w in recipe.where)
            checked += 1
    assert checked > 20


def test_each_declared_mistake_and_ledger_hazard_has_three_questions(company, company_suite):
    asked = Counter(item.mistake for item in company_suite.items)
    declared = {
        each.name for metric in company.project.metrics.values() for each in metric.mistakes
    }
    wanted = ["float_sum", "currencies_added", "restarted", *(f"declared:{d}" for d in declared)]
    assert [name for name in wanted if asked[name] < 3] == []


def test_fiscal_wording_needs_a_declared_fiscal_year(bikeshare_suite, company_suite):
    assert not any("fiscal" in item.question for item in bikeshare_suite.items)
    assert any("fiscal" in item.question for item in company_suite.items)
    assert not any(re.search(r"Q\d \d{4}", item.question) for item in company_suite.items)


def test_an_account_in_the_ledger_is_not_refused(bikeshare_suite, company_suite):
    assert "payroll cost" in {item.missing for item in bikeshare_suite.items}
    missing = {item.missing for item in company_suite.items}
    assert "weather" in missing
    assert missing.isdisjoint({"payroll cost", "marketing spend"})


def test_the_same_project_gives_the_same_suite_in_any_order(bikeshare, bikeshare_suite):
    reordered = dict(reversed(bikeshare.project.metrics.items()))
    assert generate(bikeshare, metrics=reordered) == bikeshare_suite


def test_questions_survive_new_metrics(bikeshare, bikeshare_suite):
    before = generate(bikeshare, metrics=only(bikeshare, "gross_fares", "bikes_docked"))
    on_metrics = [item for item in before.items if item.mistake]
    assert len(on_metrics) >= 10
    assert all(item in bikeshare_suite.items for item in on_metrics)


def test_questions_take_every_shape(bikeshare_suite):
    recipes = [item.gold for item in bikeshare_suite.items if item.gold]
    for field in ("top", "group_by", "share_where", "growth_over"):
        assert any(getattr(each, field) for each in recipes), field
    assert not any(each.period for each in recipes)


def test_periods_are_closed_and_survive_a_new_month(bikeshare):
    earlier = generate(bikeshare, as_of=date(2025, 11, 20)).items
    later = generate(bikeshare, as_of=date(2025, 12, 20)).items
    assert max(i.gold.end for i in earlier if i.gold and i.gold.end) < date(2025, 11, 20)
    assert sum(item in later for item in earlier) >= 0.85 * len(earlier)


def test_a_limit_is_balanced_and_proves_only_what_it_takes(bikeshare, monkeypatch):
    tried, real = set(), GoldSource.result
    monkeypatch.setattr(
        GoldSource, "result", lambda s, recipe: tried.add(recipe) or real(s, recipe)
    )

    def spent(options):
        tried.clear()
        return generate(bikeshare, options, name="fresh"), len(tried)

    suite, recipes = spent(SuiteOptions(limit=12))
    assert suite.coverage.by_trap == dict.fromkeys(TRAPS, 2)
    assert recipes < spent(SuiteOptions())[1] / 3
    with pytest.raises(InputError, match="at least one"):
        spent(SuiteOptions(limit=0))


def test_a_metric_that_cannot_compile_is_skipped_with_its_reason(bikeshare):
    metrics = only(bikeshare, "gross_fares", "completed_rides")
    broken = ("{{ Dimension('ride__colour') }} = 'red'",)
    metrics["completed_rides"] = replace(metrics["completed_rides"], filters=broken)
    suite = generate(bikeshare, metrics=metrics)
    [skipped] = suite.coverage.skipped
    assert skipped.about == "completed_rides" and "ride__colour" in skipped.reason
    assert any(item.mistake for item in suite.items)
    assert not any("completed rides" in item.question for item in suite.items)
    text = describe_coverage(suite.coverage)
    assert "Skipped:\n- completed_rides" in text and "`ambiguous_terms`" in text


def test_readings_with_equal_values_are_not_ambiguous(bikeshare):
    metrics = only(bikeshare, "gross_fares")
    twin = replace(metrics["gross_fares"], name="earned_fares", label="Earned fares")
    suite = generate(bikeshare, metrics=metrics | {twin.name: twin})
    assert not of_trap(suite, "ambiguity")
    assert any(gap.about == "fares" and "differ" in gap.reason for gap in suite.coverage.gaps)


def test_declared_terms_and_absent_things_are_asked_unless_the_thing_exists(bikeshare):
    conventions = Conventions(
        absent_dimensions=("helmet_size", "bike type"),
        ambiguous_terms=(AmbiguousTerm("usage", ("rides taken", "minutes ridden")),),
    )
    suite = generate(bikeshare, metrics=only(bikeshare, "gross_fares"), conventions=conventions)
    assert {item.term for item in of_trap(suite, "ambiguity")} == {"usage"}
    missing = {item.missing for item in of_trap(suite, "refusal")}
    assert "helmet size" in missing and "bike type" not in missing
    assert any(gap.about == "bike type" for gap in suite.coverage.gaps)


def test_a_personal_column_supplies_no_value(bikeshare, bikeshare_suite):
    stations = bikeshare.project.find_relation("stations")
    columns = tuple(replace(each, personal=each.name == "district") for each in stations.columns)
    relations = bikeshare.project.relations | {stations.id: replace(stations, columns=columns)}
    assert any("district" in item.question for item in bikeshare_suite.items)
    assert not any("district" in i.question for i in generate(bikeshare, relations=relations).items)


def test_an_amount_in_its_own_currency_is_never_added_up(company):
    invoiced = company.project.metrics["invoiced_billings"]
    local = replace(invoiced, measure=replace(invoiced.measure, expr="amount"))
    suite = generate(company, metrics={local.name: local})
    recipes = [item.gold for item in suite.items if item.mistake]
    assert recipes and all("invoice__currency" in f"{r.where}{r.group_by}" for r in recipes)


def test_a_project_with_no_metric_says_what_would_unlock_questions(bikeshare):
    suite = generate(bikeshare, metrics={})
    assert suite.items == ()
    assert "semantic layer" in describe_coverage(suite.coverage)


def test_a_value_with_quotes_and_braces_stays_text_in_gold(bikeshare):
    literal = template_literal("it's {{ Dimension('x') }} {% if %} {#", "duckdb")
    where = (f"{{{{ Dimension('ride__status') }}}} != {literal}",)
    filtered = bikeshare.gold.evaluate(Recipe(metric="rides_started", where=where))
    assert (
        filtered.result.rows == bikeshare.gold.evaluate(Recipe(metric="rides_started")).result.rows
    )


def test_a_sample_is_proven_in_shared_statements_and_shows_progress(bikeshare):
    counts, before = [], bikeshare.warehouse.query_count
    options = SuiteOptions(limit=24, progress=counts.append)
    # A change gives it gold of its own, which remembers nothing.
    suite = generate(bikeshare, options, name="afresh")
    assert bikeshare.warehouse.query_count - before < len(suite.items) == 24
    assert counts[0] == 1 and max(counts) >= 24
