import threading
from functools import partial

import pytest

from ledgerbench_adapter.errors import QueryError, UnreachableError
from ledgerbench_adapter.warehouse.overlap import ahead, aside, gathered, once, together


def fail(error):
    raise error


def test_waits_overlap_even_in_nested_tasks():
    meeting = threading.Barrier(4, timeout=30)

    def pair():
        return together([partial(aside, meeting.wait)] * 2)

    assert set().union(*together([pair, pair])) == {0, 1, 2, 3}


def test_tasks_go_on_in_the_order_in_which_they_began_to_wait():
    second_is_done, order = threading.Event(), []
    together(
        lambda work=work: order.append(aside(work))
        for work in (lambda: second_is_done.wait(30) and 1, lambda: second_is_done.set() or 2)
    )
    assert order == [1, 2]


def test_requests_are_served_together_round_by_round():
    rounds = []

    def double(requests):
        rounds.append([number for number, _ in requests])
        for number, answer in requests:
            answer.set_result(number * 2)

    twice = [lambda n=n: gathered(double, gathered(double, n)) for n in (1, 10)]
    assert together(twice) == [4, 40]
    assert rounds == [[1, 10], [2, 20]]


@pytest.mark.parametrize("remembers", [True, False])
def test_work_that_is_under_way_is_not_begun_again(remembers):
    calls = []
    work = once(lambda name: aside(lambda: calls.append(name) or name.upper()), remembers=remembers)
    assert together(partial(work, each) for each in "abab") == list("ABAB")
    assert sorted(calls) == ["a", "b"]
    assert work("a") == "A"
    assert len(calls) == (2 if remembers else 3)


def test_more_tasks_than_run_at_once_all_get_their_turn():
    assert together(partial(aside, partial(int, n)) for n in range(700)) == list(range(700))


def test_an_outage_reaches_every_task_that_waits_and_is_not_remembered():
    down = True

    def serve(requests):
        for number, answer in fail(UnreachableError("down")) if down else requests:
            answer.set_result(number)

    work = once(partial(gathered, serve))
    tasks = [partial(work, each) for each in (1, 1, 2)]
    with pytest.raises(UnreachableError):
        ahead(tasks)
    down = False
    assert together(tasks) == [1, 1, 2]


def test_ahead_leaves_a_fault_of_the_query_for_later():
    calls = []
    work = once(lambda: calls.append(1) or fail(QueryError("no")))
    ahead([work])
    with pytest.raises(QueryError):
        work()
    assert calls == [1]


def test_ctrl_c_unwinds_the_tasks_that_wait():
    work = once(partial(aside, int))
    with pytest.raises(KeyboardInterrupt):
        together([work, work, partial(fail, KeyboardInterrupt())])
    assert together([work]) == [0]
