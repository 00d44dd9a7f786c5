import duckdb
import pytest

from tests.cli.driving import answer, item, run, write_lines


def refused(*flags):
    return run("grade", *flags, status=2)


def test_no_dbt_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "--project-dir" in refused()


@pytest.mark.parametrize("name", ["target/manifest.json", "bikeshare.duckdb"])
def test_nothing_built(project_dir, name):
    (project_dir / name).unlink()
    assert "Run `dbt build`" in refused()


def test_an_empty_database(project_dir):
    (project_dir / "bikeshare.duckdb").unlink()
    duckdb.connect(project_dir / "bikeshare.duckdb").close()
    assert "No model is built" in refused()


def test_an_unbuilt_model_behind_a_metric(project_dir):
    with duckdb.connect(project_dir / "bikeshare.duckdb") as connection:
        connection.execute("drop table dock_snapshots")
    assert "not built: bikes_docked. Run `dbt build`" in refused()


def test_an_unknown_target(project_dir):
    assert "does not have a target named 'prod'" in refused("--target", "prod")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--agent", "orcale"], "Did you mean 'oracle'?"),
        (["--agent", "cmd:"], "cmd:COMMAND"),
        (["--repeats", "0"], "repeats"),
        (["--limit", "few"], "`limit`: input should be a valid integer"),
        (["--price", "3"], "`price`: it takes two parts with ',' between them"),
        (["--vars", "{a"], "`vars`: this is not valid YAML"),
        (["--suite", "absent.jsonl"], "absent.jsonl cannot be read"),
        (["--fail-under", "grian=0.5"], "Did you mean 'grain'?"),
    ],
)
def test_bad_flags(project_dir, flags, message):
    assert message in refused(*flags)


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ([], "holds no question"),
        ([item(), item()], "line 2: the id 'rides' is a duplicate"),
        ([item(gold=None)], "needs `gold`"),
        ([item(gold={"metric": "gross_fares", "wehre": []})], "Did you mean 'where'?"),
        ([item(gold={"metric": "gross_fare"})], "Did you mean 'gross_fares'?"),
        ([item(sql="select nothing from rides")], "line 1 (item 'rides')"),
    ],
)
def test_a_bad_suite_leaves_no_run(project_dir, items, message):
    assert message in refused("--suite", write_lines(project_dir / "s.jsonl", *items), "--out", "r")
    assert not (project_dir / "r").exists()


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([answer("ride")], "line 1: the suite has no item 'ride'"),
        ([answer(), answer()], "line 2: this is a duplicate"),
    ],
)
def test_bad_answers(project_dir, answers, message):
    suite = write_lines(project_dir / "s.jsonl", item())
    agent = f"answers:{write_lines(project_dir / 'a.jsonl', *answers)}"
    assert message in refused("--suite", suite, "--agent", agent)


def test_a_missing_adapter_names_its_package(project_dir):
    profile = "bikeshare: {target: dev, outputs: {dev: {type: athena, host: 127.0.0.1}}}"
    (project_dir / "profiles.yml").write_text(profile)
    assert "pip install dbt-athena" in refused()


def test_a_bad_header_is_not_quoted(project_dir):
    message = refused("--header", "Bearer hush-1234")
    assert "two parts with ':'" in message
    assert "hush" not in message


def test_a_column_that_is_not_read_is_named_once(project_dir):
    suite = write_lines(project_dir / "suite.jsonl", item())
    (project_dir / "a.csv").write_text("item_id,action,value,mood\nrides,answer,1,calm\n")
    assert run("grade", "--suite", suite, "--agent", "answers:a.csv").count("'mood'") == 1
