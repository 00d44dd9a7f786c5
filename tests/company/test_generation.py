import pytest

from tests.company.builds import build_company, connect, copy_company, marts, row_count, rows
from tests.dbt_projects import run_dbt


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rebuilt")
    return build_company(folder, "--exclude-resource-type", "test", "--threads", "1")


def fingerprint(database, table):
    return rows(database, f"select count(*), sum(hash(t)) from {table} as t")


def test_the_same_vars_give_identical_rows(bundled, rebuilt):
    with connect(rebuilt) as again:
        assert marts(again) == marts(bundled)
        for table in [*marts(bundled), "main_gold.gold_metrics"]:
            assert fingerprint(again, table) == fingerprint(bundled, table), table


def test_another_seed_gives_another_company_of_the_same_shape(bundled, tmp_path):
    tables = ["customers", "orders", "bank_statement_lines"]
    selection = [f"+{table}" for table in tables]
    build_company(
        tmp_path, "--exclude-resource-type", "test", "-s", *selection, company_seed="ours"
    )
    with connect(tmp_path) as other:
        for table in tables:
            assert rows(other, f"describe {table}") == rows(bundled, f"describe {table}")
            assert row_count(other, table) == pytest.approx(row_count(bundled, table), rel=0.15)
            ours, theirs = (set(rows(each, f"from {table}")) for each in (bundled, other))
            assert len(ours & theirs) < 0.1 * len(ours), table


@pytest.mark.parametrize("table", ["customers", "events", "orders", "mrr_snapshots", "invoices"])
def test_scale_multiplies_the_business(bundled, doubled, table):
    assert row_count(doubled, table) == pytest.approx(2 * row_count(bundled, table), rel=0.1)


def test_scale_multiplies_the_ledger_apart_from_its_daily_summaries(bundled, doubled):
    itemised = "journal_entries where source in ('settlement', 'payroll', 'manual')"
    assert row_count(doubled, itemised) == pytest.approx(2 * row_count(bundled, itemised), rel=0.05)


def test_a_bad_scale_is_refused_with_the_fix(tmp_path):
    arguments = ["compile", "-s", "raw_customers", "--vars", "{scale: 0.5}"]
    done = run_dbt(copy_company(tmp_path), *arguments, check=False)
    assert done.returncode
    assert "`scale` must be a whole number of at least 1, not '0.5'" in done.stdout


def test_each_analysis_runs_and_its_tempting_query_is_wrong(rebuilt):
    run_dbt(rebuilt, "compile", "-s", "resource_type:analysis")
    paths = sorted((rebuilt / "target" / "compiled" / "ledgerbench_dbt" / "analyses").iterdir())
    traps = {path.name.split("_")[0] for path in paths}
    assert traps == {"definitional", "grain", "period", "control", "ambiguity", "refusal"}
    with connect(rebuilt) as database:
        for path in paths:
            result = rows(database, path.read_text())
            assert result, path.name
            if path.name.startswith(("definitional", "grain", "period")):
                [(tempting, correct)] = result
                assert f"{tempting:.2f}" != f"{correct:.2f}", path.name
