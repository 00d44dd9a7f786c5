from pathlib import Path

import pytest

from ledgerbench_adapter.report.pages import render_page
from ledgerbench_adapter.report.scores import summarize, wilson_interval
from ledgerbench_adapter.report.terminal import print_item, print_summary
from tests.report.runs import follow_up_run, run_with, scored
from tests.report.test_terminal import printed

REPEATED = {"a": "111", "b": "100", "c": "000", "d": "110", "lost": "11x", "cut": "1"}


def views(run, *thresholds):
    findings = scored(run, *thresholds)
    return " ".join(printed(print_summary, findings, Path()).split()), "".join(
        render_page(findings)
    )


def test_repeat_figures_cover_the_questions_with_every_repeat_graded():
    book = summarize(run_with(REPEATED)).books["open"]
    figures = book.repeats.mean, book.repeats.pass_at_k, book.repeats.pass_every_time
    assert [each.share for each in figures] == [0.5, 0.75, 0.25]
    assert [each.interval for each in figures] == [wilson_interval(it.share, 4) for it in figures]
    assert (book.repeats.left_out, book.reliability) == (2, 15 / 16)


def test_repeats_and_reliability_are_shown():
    terminal, page = views(run_with(REPEATED))
    for part in "pass@3 75%", "pass^3 25%", "reliability 93.8%", "leave out 2 questions":
        assert part in terminal
    for part in "Pass^3", "93.8%", "leave out 2 questions":
        assert part in page


def test_what_a_run_did_not_use_is_absent():
    book = summarize(run_with({"a": "1"})).books["open"]
    assert (book.repeats, book.follow_ups, book.reliability) == (None, None, 1)


def test_follow_ups_are_scored_apart():
    book = summarize(follow_up_run()).books["open"]
    apart = book.follow_ups
    assert (book.business_correct, book.ran_fine, book.spending.cost_usd) == (1, None, 0.5)
    assert (apart.asked, apart.no_gold, apart.transport_errors) == (4, 1, 1)
    assert (apart.business_correct.count, apart.business_correct.total) == (1, 2)
    assert all("1 follow-up that had no gold" in view for view in views(follow_up_run()))


def test_a_follow_up_is_explained_with_its_item():
    assert "Follow-up: wrong" in printed(print_item, follow_up_run(), "wrong")
    assert "Follow-up: not scored" in printed(print_item, follow_up_run(), "no-gold")


def test_queries_and_tolerance_are_shown():
    for view in views(run_with({"a": "1"}, warehouse_queries=1234, tolerance=0.02)):
        assert "1,234 warehouse queries" in view
        assert "tolerance of 0.02" in view


@pytest.mark.parametrize(
    ("status", "why"), [("over_budget", "at its budget"), ("interrupted", "was interrupted")]
)
def test_a_stopped_run_says_why_and_never_passes(status, why):
    run = run_with({"a": "1"}, status=status)
    assert scored(run, "0").gate.status == "failed"
    for view in *views(run), *views(run, "0"):
        assert why in view
        assert "--resume" in view
