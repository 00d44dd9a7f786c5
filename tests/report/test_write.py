import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest

from ledgerbench_adapter.formats.summary import Summary
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.report import payload
from ledgerbench_adapter.report.write import write_reports
from tests.report.runs import attempt, failed, item, markup_run, mixed_run, run_of, scored
from tests.support import table


@pytest.fixture
def written(tmp_path):
    def write(name, run, *thresholds):
        write_reports(scored(run, *thresholds), tmp_path)
        return (tmp_path / name).read_text(encoding="utf-8")

    return write


def embedded(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def test_summary_reads_back_with_its_gate(written):
    summary = Summary.model_validate_json(written("summary.json", mixed_run(), "0.5"))
    assert summary.books == scored(mixed_run()).summary.books
    assert summary.gate.status == "failed"


def test_junit_has_a_case_for_each_question_and_check(written):
    root = ElementTree.fromstring(written("junit.xml", mixed_run(), "0.5"))
    assert [(suite.get("name"), suite.get("tests"), suite.get("failures")) for suite in root] == [
        ("closed book", "6", "4"),
        ("open book", "6", "2"),
        ("gate", "3", "1"),
    ]
    failure = root.find(".//testcase[@name='join-0']/failure")
    assert failure.get("type") == "definitional,grain"
    assert "join renewals" in failure.text


def test_junit_never_shows_an_unasked_question_as_passed(written):
    run = run_of(attempt(item("a")), repeats=2)
    root = ElementTree.fromstring(written("junit.xml", run))
    assert (root.get("tests"), root.get("errors")) == ("2", "1")
    assert root.find(".//testcase[@name='a [repeat 2]']/error").get("type") == "unreached"


def test_junit_is_valid_whatever_the_agent_sent(written):
    root = ElementTree.fromstring(written("junit.xml", markup_run(), "0.5"))
    assert r"]]> [bold]x[/red] \x1b[2J\x00" in root.find(".//failure").text
    assert root.find(".//error").get("type") == "transport_error"


def test_the_page_holds_no_markup_but_its_own(written):
    page = written("report.html", markup_run(), "0.5")
    assert page.count("</script>") == 2
    assert not re.search("<img|<!--|[\x00\x1b\u202e]|https?://", page)


def test_overlapping_and_stray_spans_are_merged(written):
    spans = ((2, 4), (3, 6), (8, 99), (5, 5), (50, 60))
    reply = attempt(item("a"), said={"sql": "0123456789"}, grain=failed("fan_out", spans=spans))
    (question,) = embedded(written("report.html", run_of(reply)))["items"]
    assert question["attempts"][0]["query"]["sql"] == ["01", "2345", "67", "89", ""]


def test_large_replies_are_capped(written):
    large = Execution(sql="x" * 200_000, result=table("note", *[("y" * 500,)] * 2_000))
    trace = {"execution": large, "tool_calls": (large,) * 2, "raw_reply": "z" * 1_000_000}
    page = written("report.html", run_of(attempt(item("a"), said={"sql": large.sql}, trace=trace)))
    result = embedded(page)["items"][0]["attempts"][0]["query"]["result"]
    assert (len(result["rows"]), result["size"]) == (25, [2_000, 1])
    assert len(page) < 150_000


def test_a_large_run_keeps_every_verdict_and_the_details_of_each_cause(written, monkeypatch):
    monkeypatch.setattr(payload, "_MAX_DETAIL_BYTES", 20_000)
    data = embedded(written("report.html", mixed_run(copies=20)))
    detailed = [each for each in data["items"] if not each.get("brief")]
    assert [len(each["attempts"]) for each in data["items"]] == [2] * 120
    assert 5 <= len(detailed) < 20
    causes = {key for each in detailed for made in each["attempts"] for key in made["causes"]}
    assert causes == {key for key, _ in data["causes"]}


def test_each_cell_of_the_table_stands_under_its_name(written):
    rows = csv.DictReader(io.StringIO(written("verdicts.csv", mixed_run())))
    row = next(each for each in rows if each["\ufeffitem_id"] == "join-0")
    expected = {
        "metric": "fines",
        "business_correct": "False",
        "grain": "fail",
        "action": "answer",
        "latency_s": "2.0",
        "cost_usd": "0.01",
        "grain_reason": "Because it repeats rows through a join.",
    }
    assert {name: row[name] for name in expected} == expected
