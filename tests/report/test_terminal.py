from io import StringIO
from pathlib import Path

import pytest
from rich.console import Console

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.report.terminal import print_item, print_summary
from ledgerbench_adapter.report.text import percent
from tests.report.runs import attempt, failed, item, markup_run, mixed_run, run_of, scored


def printed(function, *arguments, terminal=False):
    console = Console(file=StringIO(), width=80, force_terminal=terminal)
    function(*arguments, console)
    return console.file.getvalue()


def test_the_summary_is_short_and_plain_when_piped():
    folder = Path("long-name-" * 12)
    output = printed(print_summary, scored(mixed_run(), "0.5"), folder)
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert len(lines) <= 22
    assert "\x1b" not in output
    assert "business-correct 33.3% 9.7%-70% 66.7% 30%-90.3%" in lines
    assert lines[lines.index("Fix first (3 of 5 causes)") + 1].startswith("2 wrong Repeats loans")
    assert "Gate failed." in lines
    assert lines[-1] == f"Report: {folder / 'report.html'}"


@pytest.mark.parametrize("thresholds", [(), ("0.5",)])
def test_an_incomplete_run_says_so_once(thresholds):
    run = run_of(attempt(item("a")), unasked=[item("b")])
    assert printed(print_summary, scored(run, *thresholds), Path()).count("incomplete") == 1


@pytest.mark.parametrize("terminal", [False, True])
def test_an_agents_text_is_neither_markup_nor_escape_codes(terminal):
    run = markup_run()
    outputs = [printed(print_item, run, each, terminal=terminal) for each in run.items]
    for output in *outputs, printed(print_summary, scored(run), Path(), terminal=terminal):
        assert r"[bold]x[/red] \x1b[2J\x00\x9b" in output
        assert "\x1b[2J" not in output
        assert "\x9b" not in output


def test_an_item_is_explained_in_each_book():
    output = printed(print_item, mixed_run(), "staff-0")
    for part in [
        "Closed book: wrong",
        "Open book: business-correct",
        "where not is_staff",
        "1204.50",
        "Stated value: $1,310.00",
        "Claim, contradicted: “Staff are left out.” No filter.",
        "Because it includes staff.",
        "Fix: ",
    ]:
        assert part in output
    assert "At fault: sum(loans.fee)" in printed(print_item, mixed_run(), "join-0")


def test_an_unasked_item_says_so():
    assert "stopped before" in printed(print_item, run_of(unasked=[item("a", "refuse")]), "a")


def test_an_unknown_item_suggests_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'join-0'"):
        printed(print_item, mixed_run(), "join0")


def test_a_near_miss_never_reads_as_perfect():
    assert [percent(share) for share in (1, 0.99999, 0.00001, 0)] == ["100%", "99.9%", "0.1%", "0%"]


def test_a_missing_condition_is_shown_where_it_would_go():
    wrong = failed("differs_in_filters", spans=((9, 15), (15, 15)))
    reply = attempt(item("a"), said={"sql": "select 1 from t limit 1"}, definitional=wrong)
    output = printed(print_item, run_of(reply), "a")
    assert "from t /* a condition is missing here */ limit 1" in output
