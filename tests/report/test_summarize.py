import pytest

from ledgerbench_adapter.formats.trace import Usage
from ledgerbench_adapter.report.scores import summarize, wilson_interval
from tests.report.runs import attempt, item, mixed_run, run_of

LOST = {"outcome": "transport_error", "error": "connection refused"}


def open_book(*attempts, **run):
    return summarize(run_of(*attempts, **run)).books["open"]


def test_each_book_is_scored_apart():
    books = summarize(mixed_run()).model_dump(mode="json")["books"]
    expected = {
        "items": 6,
        "ran_fine": 4 / 5,
        "business_correct": 2 / 6,
        "transport_errors": 0,
        "over_refusal": 0,
        "unverified": 0,
        "axes": {
            "definitional": 1 / 4,
            "grain": 2 / 3,
            "ambiguity": 0,
            "refusal": 1,
            "faithfulness": 0,
        },
    }
    assert {name: books["closed"][name] for name in expected} == expected
    assert books["open"]["business_correct"] == 4 / 6


def test_unknown_counts_against_an_axis_and_na_is_left_out():
    statuses = ["pass", "fail", "unknown", "unknown", "na"]
    book = open_book(*(attempt(item(str(n)), grain=each) for n, each in enumerate(statuses)))
    assert book.axes["grain"] == 1 / 4
    assert book.scores["grain"].unknown == 2


def test_unverified_is_right_with_an_unknown_over_all_graded():
    book = open_book(
        attempt(item("a"), grain="unknown"),
        attempt(item("b"), grain="unknown", definitional="fail"),
        attempt(item("c")),
    )
    assert (book.unverified, book.undecided) == (1 / 3, 2)


def test_answerable_questions_do_not_dilute_refusal():
    book = open_book(
        attempt(item("a"), refusal="pass"),
        attempt(item("b"), refusal="pass"),
        attempt(item("c"), action="clarify", refusal="fail"),
        attempt(item("d"), trace={"outcome": "agent_error"}, definitional="fail"),
        attempt(item("e", "refuse"), action="answer", refusal="fail"),
    )
    assert (book.axes["refusal"], book.over_refusal) == (0, 1 / 3)


def test_ran_fine_is_over_replies_with_sql():
    book = open_book(
        attempt(item("a")),
        attempt(item("b"), error="syntax error"),
        attempt(item("c"), said={"sql": None, "value": "3"}),
    )
    assert book.ran_fine == 1 / 2


def test_an_outage_lowers_no_score_but_the_agents_own_failures_do():
    summary = summarize(
        run_of(
            attempt(item("a")),
            attempt(item("b"), trace=LOST),
            attempt(item("c"), trace={"outcome": "agent_error"}),
            attempt(item("d"), trace={"outcome": "missing"}),
            unasked=[item("e")],
        )
    )
    book = summary.books["open"]
    assert (book.items, book.graded, book.transport_errors, book.unreached) == (5, 3, 1, 1)
    assert (book.business_correct, book.agent_errors, book.missing) == (1 / 3, 1, 1)
    assert not summary.complete


def test_a_book_never_reached_has_null_shares():
    run = run_of(attempt(item("a"), "closed"), books=["closed", "open"], repeats=3)
    book = summarize(run).books["open"]
    assert book.items == book.unreached == 3
    shares = [book.ran_fine, book.business_correct, book.over_refusal, book.unverified]
    assert [*shares, *book.axes.values()] == [None] * 9


def test_every_repeat_counts_but_does_not_narrow_the_interval():
    def scored_with(repeats):
        attempts = [
            attempt(item(status), repeat=repeat, grain=status)
            for status in ("pass", "fail")
            for repeat in range(repeats)
        ]
        return open_book(*attempts, repeats=repeats).scores["business_correct"]

    assert scored_with(10).total == 20
    assert scored_with(10).interval == scored_with(1).interval


@pytest.mark.parametrize(
    ("share", "size", "ends"),
    [(0.5, 100, (0.4038, 0.5962)), (0, 20, (0, 0.1611)), (1, 20, (0.8389, 1))],
)
def test_wilson_interval(share, size, ends):
    assert wilson_interval(share, size) == pytest.approx(ends, abs=1e-4)


def test_spending_is_summed_where_given():
    paid = [
        attempt(item(str(n)), trace={"latency_s": n, "usage": Usage(cost_usd=0.5, input_tokens=2)})
        for n in range(1, 21)
    ]
    spending = open_book(*paid, attempt(item("x"), trace=LOST | {"latency_s": 900})).spending
    assert (spending.cost_usd, spending.input_tokens, spending.output_tokens) == (10, 40, None)
    assert (spending.median_latency_s, spending.p95_latency_s) == (10.5, 19)


def test_fragile_is_a_share_of_the_right_answers():
    asked, trace, verdict = attempt(item("a"), refusal="pass")
    fragile = asked, trace, verdict.model_copy(update={"fragile": "names no year"})
    wrong = attempt(item("c"), refusal="pass", definitional="fail")
    assert open_book(fragile, attempt(item("b"), refusal="pass"), wrong).fragile == 1 / 2
