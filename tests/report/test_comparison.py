from dataclasses import replace

import pytest

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.report.comparison import Entrant, compare_runs
from ledgerbench_adapter.report.terminal import print_comparison
from tests.report.runs import item, markup_run, run_with
from tests.report.test_terminal import printed


def compared(**runs):
    return compare_runs([Entrant(label, run) for label, run in runs.items()])


def each(count, marks):
    return dict.fromkeys(range(count), marks)


def open_book(before, after):
    return compared(old=run_with(before), new=run_with(after)).pairs[0].books["open"]


def test_it_lists_what_broke_and_was_fixed_but_no_outage():
    old = run_with({"a": "1", "b": "0", "c": "1", "d": "1"})
    (pair,) = compared(old=old, new=run_with({"a": "0", "b": "1", "c": "x", "d": "1"})).pairs
    book = pair.books["open"]
    assert [(change.item_id, change.cause) for change in book.broke] == [("a", "uses UTC days")]
    assert [change.item_id for change in book.fixed] == ["b"]
    assert (book.paired, pair.ungraded, book.finding) == (3, 1, "within_noise")


def test_an_item_with_another_question_or_recipe_is_not_paired():
    new = run_with({"a": "0", "b": "0", "c": "1", "d": "1"})
    new = replace(new, items=new.items | {"a": item("a", question="?"), "b": item("b", metric="m")})
    (pair,) = compared(old=run_with(dict.fromkeys("abc", "1")), new=new).pairs
    assert (pair.books["open"].paired, pair.books["open"].broke, pair.unshared) == (1, (), 3)


@pytest.mark.parametrize(
    ("count", "before", "after", "finding"),
    [
        (6, "1", "0", "worse"),
        (6, "0", "1", "better"),
        (5, "1", "0", "within_noise"),
        (5, "1111", "0000", "within_noise"),
        (6, "111", "110", "worse"),
        (20, "1", "11110", "within_noise"),
        (20, "0", "1x0", "better"),
    ],
)
def test_the_question_is_the_unit(count, before, after, finding):
    assert open_book(each(count, before), each(count, after)).finding == finding


def test_each_question_weighs_the_same():
    assert open_book({"a": "1xx", "b": "000"}, {"a": "111", "b": "000"}).before.share == 0.5


def test_two_books_are_two_tests():
    old, new = (run_with(each(6, mark), books=("closed", "open")) for mark in "10")
    book = compared(old=old, new=new).pairs[0].books["open"]
    assert (book.p_value, book.adjusted_p_value, book.finding) == (1 / 32, 1 / 16, "within_noise")


def test_differences_in_profile_are_named():
    new = run_with({"a": "11"}, agent="other", tolerance=0.01)
    assert compared(old=run_with({"a": "1"}), new=new).pairs[0].profile_differences == (
        "agent: 'tester' against 'other'",
        "repeats: 1 against 2",
        "tolerance: None against 0.01",
    )


def test_the_leaderboard_takes_latest_runs_and_the_trend_goes_by_time():
    comparison = compared(
        late=run_with({"a": "1", "b": "0", "c": "1"}, day=9),
        early=run_with({"a": "0", "b": "0", "c": "0"}, day=1),
        rival=run_with({"a": "1", "b": "1", "c": "x"}, agent="rival"),
    )
    (board,), (trend,) = comparison.leaderboard, comparison.trends
    assert [(row.run, row.business_correct.share) for row in board.rows] == [
        ("rival", 1),
        ("late", 0.5),
    ]
    assert [row.run for row in trend.books[0].rows] == ["early", "late"]
    assert [(it.before, it.after) for it in comparison.pairs] == [
        ("early", "late"),
        ("late", "rival"),
    ]


def test_only_what_every_run_graded_and_never_got_right_is_up_for_review():
    one, other = {"a": "00", "b": "01", "c": "xx"}, dict.fromkeys("abc", "0")
    (failure,) = compared(one=run_with(one), other=run_with(other)).failed_by_all
    assert (failure.item_id, failure.cause) == ("a", "uses UTC days")


@pytest.mark.parametrize(
    "new", [run_with({"b": "1"}), run_with({"a": "x"}), run_with({"a": "1"}, books=["closed"])]
)
def test_nothing_in_common_is_an_error(new):
    with pytest.raises(InputError, match="old and new have no item in common"):
        compared(old=run_with({"a": "1"}), new=new)


def test_the_terminal_shows_an_agents_text_as_text():
    output = printed(print_comparison, compared(a=markup_run(), b=markup_run()), terminal=True)
    assert r"[bold]x[/red] \x1b[2J" in output
    assert "\x1b[2J" not in output
