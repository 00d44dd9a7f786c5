"""The rulebook, dbt's selectors and rulings."""

import shutil
from pathlib import Path

import yaml

from tests.cli.driving import (
    answer,
    grade_answers,
    invoke,
    item,
    read_lines,
    run,
    summary_of,
    write_lines,
)
from tests.loopback import serve

TABLES = ("rides", "members", "dock_snapshots")
ITEMS = [item(name, f"select count(*) from {name}") for name in TABLES]
REVIEWS = Path("ledgerbench_reviews.yml")
WRONG = answer(sql="select count(*) + 7 from rides")


def asked(*flags):
    suite = write_lines(Path("given.jsonl"), *ITEMS)
    run("grade", "--suite", suite, "--agent", "oracle", "--out", "run", *flags)
    return {each["id"] for each in read_lines(Path("run/suite.jsonl"))}


def test_the_rulebook_is_what_an_agent_is_sent(project_dir):
    suite = write_lines(Path("given.jsonl"), item())
    printed = invoke("rulebook").stdout

    def reply(request):
        return {"action": "refuse", "refusal_reason": "I cannot tell."}

    with serve(reply) as server:
        run("grade", "--suite", suite, "--agent", server.url, "--book", "open")
    assert [each.body["context_pack"] for each in server.calls] == [printed]


def test_dbt_resolves_graph_operators_and_leaves_the_artifacts(project_dir):
    before = Path("target/manifest.json").read_bytes()
    assert asked("--select", "members", "int_trips+1") == {"members", "rides"}
    assert Path("target/manifest.json").read_bytes() == before


def test_a_change_reaches_the_tables_that_join_to_it(project_dir):
    shutil.copytree("target", "before")
    with Path("models/marts/members.sql").open("a") as model:
        model.write("\n-- changed\n")
    assert asked("--select", "state:modified", "--state", "before") == {"members", "rides"}


def test_no_change_asks_nothing_and_measures_no_gate(project_dir):
    shutil.copytree("target", "before")
    flags = ("grade", "--select", "state:modified+", "--fail-under", "0.8", "--out", "run")
    assert "this very build" in run(*flags, "--state", "target", status=2)
    assert "no gate was measured" in run(*flags, "--state", "before")
    assert not Path("run").exists()


def test_a_ruling_holds_for_that_reply_alone_until_it_is_forgotten(project_dir):
    def graded(reply):
        return grade_answers(project_dir, [item()], [reply], "--overwrite")["rides"]

    assert not graded(WRONG)["business_correct"]
    flags = ("review", "--overrule", "run", "rides", "--as", "right")
    assert "--reason" in run(*flags, status=2)
    assert "1 verdict overruled" in run(*flags, "--reason", "Seven are on paper.")
    assert "Seven are on paper." in run("show", "run", "rides")
    assert not graded(answer(sql="select count(*) + 8 from rides"))["business_correct"]
    assert graded(WRONG)["business_correct"]
    assert summary_of(Path("run"))["overruled"] == 1
    assert "1 verdict overruled" in Path("run/report.html").read_text()

    REVIEWS.rename("elsewhere.yml")
    assert "1 verdict overruled" in run("report", "run")
    Path("elsewhere.yml").rename(REVIEWS)
    (key,) = yaml.safe_load(REVIEWS.read_text())["rulings"]
    assert key in run("review", "--select", "bikes_docked", "--limit", "1", "--list")
    run("review", "--select", "bikes_docked", "--limit", "1", "--forget", key)
    assert "overruled" not in run("report", "run")
    assert summary_of(Path("run"))["business_correct"] == 0


def test_a_right_reply_can_be_ruled_wrong(project_dir):
    grade_answers(project_dir, [item()], [answer()], "--repeats", "2")
    flags = ("review", "--overrule", "run", "rides", "--reason", "It counts faulty rides.")
    assert "would change" in run(*flags, "--as", "right", status=2)
    assert "would change" in run(*flags, "--as", "wrong", "--book", "closed", status=2)
    assert "would change" in run(*flags, "--as", "wrong", "--repeat", "3", status=2)
    assert "ruled wrong in review" in run(*flags, "--as", "wrong", "--book", "open")
    assert summary_of(Path("run"))["business_correct"] == 0
