import json
import re
from collections import Counter
from pathlib import Path

import duckdb
import pytest

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.run.questions import choose_suite
from ledgerbench_adapter.settings import Settings
from tests.cli.driving import answer, grade_answers, item, read_lines, run, write_lines


def on_metric(name, trap, item_id=None):
    return item(item_id or name, gold={"metric": name}, trap=trap)


GIVEN = [
    on_metric("gross_fares", "definitional"),
    on_metric("net_fares", "period"),
    on_metric("bikes_docked", "grain"),
    item("members", "select count(*) from {{ ref('members') }}"),
    item("stations", "with members as (select * from stations) select count(*) from members"),
    item("vague", gold=None, expect="clarify", term="fares", readings=["net_fares"]),
    item("absent", gold=None, expect="refuse", missing="weather"),
]


@pytest.fixture
def choose(bikeshare, tmp_path):
    def ids(items=GIVEN, **settings):
        suite = write_lines(tmp_path / "given.jsonl", *items)
        return {
            each.id
            for each in choose_suite(bikeshare, Settings(suite=suite, **settings)).suite.items
        }

    return ids


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("gross_fares", {"gross_fares"}),
        ("*_fares", {"gross_fares", "net_fares", "vague"}),
        ("members", {"members"}),
        ("dock_snapshots trap:refusal", {"bikes_docked", "absent"}),
        ("*_fares,trap:period", {"net_fares"}),
        ("./models/marts/stations.sql", {"stations"}),
        ("path:models/semantic/", {"gross_fares", "net_fares", "bikes_docked", "vague"}),
    ],
)
def test_a_given_suite_is_selected_from(choose, selector, expected):
    assert choose(select=[selector]) == expected
    assert choose(exclude=[selector]) == {each["id"] for each in GIVEN} - expected


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        ("net_fare", "Did you mean 'net_fares'"),
        ("trap:grian", "Did you mean 'trap:grain'"),
        ("grain", "Did you mean 'trap:grain'"),
        ("tags:x", "Did you mean 'tag'"),
        ("models/mart", "Did you mean 'path:models/marts'"),
        ("state:modified", "Give --state a folder"),
        ("rides,", "a name is missing"),
        (" ", "is empty"),
        ("members,trap:grain", "leave no question"),
    ],
)
def test_a_selector_that_matches_nothing_is_an_error(choose, selector, message):
    with pytest.raises(InputError, match=message):
        choose(select=[selector])


def test_a_sample_is_balanced_and_seeded(choose):
    items = [on_metric("net_fares", "period", f"net {n}") for n in range(30)]
    items += [on_metric("gross_fares", "period", f"gross {n}") for n in range(3)]
    items += [on_metric("bikes_docked", "grain", f"docked {n}") for n in range(9)]
    sample = choose(items, limit=8)
    assert Counter(each.split()[0] for each in sample) == {"net": 2, "gross": 2, "docked": 4}
    assert choose(items[::-1], limit=8) == sample != choose(items, limit=8, seed=1)


def generated(*flags):
    run("generate", "--out", "out.jsonl", *flags)
    return read_lines(Path("out.jsonl"))


def test_a_generated_sample_is_balanced_and_seeded(project_dir):
    flags = ["--select", "trap:period", "trap:definitional", "--limit", 4]
    sample = generated(*flags)
    assert Counter(each["trap"] for each in sample) == {"period": 2, "definitional": 2}
    assert len({(each["trap"], each["gold"]["metric"]) for each in sample}) == 4
    assert sample == generated(*flags) != generated(*flags, "--seed", 1)


def test_tags_select(project_dir):
    path = project_dir / "target" / "manifest.json"
    manifest = json.loads(path.read_text())
    next(n for n in manifest["nodes"].values() if n["name"] == "dock_snapshots")["tags"] = ["ops"]
    path.write_text(json.dumps(manifest))
    assert {each["gold"]["metric"] for each in generated("-s", "tag:ops")} == {"bikes_docked"}


@pytest.mark.parametrize("name", ["bikes_docked", "dock_snapshots"])
def test_excluding_what_is_not_built_lifts_the_error(project_dir, name):
    with duckdb.connect(str(next(project_dir.rglob("*.duckdb")))) as connection:
        connection.execute("drop table dock_snapshots")
    assert "--exclude" in run("generate", "--out", "out.jsonl", "--limit", 1, status=2)
    assert len(generated("--limit", 1, "--exclude", name)) == 1


def test_only_hide_takes_a_table_from_the_agent(project_dir):
    sql = "select count(*) from members"
    items, answers = [item(sql=sql), item("other")], [answer(sql=sql)]
    verdicts = grade_answers(project_dir, items, answers, "--exclude", "stations")
    assert verdicts["rides"]["ran_fine"]
    verdicts = grade_answers(
        project_dir, items[1:], [answer("other", sql)], "--overwrite", "--hide", "members"
    )
    assert not verdicts["other"]["ran_fine"]
    assert "no table" in run("grade", "--hide", "*", status=2)


def test_answers_to_questions_left_out_are_no_error(project_dir):
    items = [item(), item("members", "select count(*) from members")]
    answers = [answer(), answer("members")]
    assert list(grade_answers(project_dir, items, answers, "--select", "rides")) == ["rides"]
    flags = ["grade", "--agent", "answers:answers.jsonl", "--limit", 1]
    assert "no item 'members'" not in run(*flags, "--suite", "suite.jsonl")
    assert "no item 'rides'" in run(*flags, status=2)
    write_lines(project_dir / "answers.jsonl", *(answer(i["id"]) for i in generated("--limit", 3)))
    run(*flags)


def test_a_dry_run_counts_a_given_suite_exactly(project_dir):
    write_lines(project_dir / "suite.jsonl", item(), item("same"), GIVEN[-1])
    flags = ["--suite", "suite.jsonl", "--repeats", 2, "--agent", "cmd:touch called"]
    output = run("grade", "--dry-run", *flags)
    assert re.search(r"Agent calls +exactly +12\b", output)
    assert re.search(r"Queries for gold +at most +1\b", output)
    assert not Path("called").exists() and not Path("ledgerbench-runs").exists()


def test_a_dry_run_bounds_a_generated_suite_and_proves_nothing(project_dir):
    output = run("generate", "--dry-run", "--select", "gross_fares", "--out", "out.jsonl")
    assert "itself ran 1 query" in output and not Path("out.jsonl").exists()
    bound = int(re.search(r"Questions +at most +(\d+)", output)[1])
    assert 0 < len(generated("--select", "gross_fares")) <= bound
