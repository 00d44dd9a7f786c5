"""Let plain code overlap its waits for the warehouse.

    lent, repaid = together([partial(total, "loans"), partial(total, "payments")])

Tasks take turns on the caller's thread, and give way only where they wait for a query. So they
need no locks, and run in the same order every time.
"""

import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from concurrent import futures
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet

from ledgerbench_adapter.errors import InputError, QueryError

Outcome = TypeVar("Outcome")
Request = TypeVar("Request")

_LANES = 8
# A task that waits holds on to its stack.
_TASKS_AT_ONCE = 256
# With so many, the warehouse may as well begin while other tasks go on.
_REQUESTS_AT_ONCE = 400
_thread = threading.local()


def together(tasks: Iterable[Callable[[], Outcome]]) -> list[Outcome]:
    """What each task returns. An error is raised once those that had begun have ended."""
    tasks = list(tasks)
    if (loop := _loop()) is None:
        return _Loop().run(partial(together, tasks))
    outcomes: list[Any] = [None] * len(tasks)
    waiting = deque(enumerate(tasks))

    def work_through() -> None:
        try:
            while waiting:
                place, task = waiting.popleft()
                outcomes[place] = task()
        finally:
            waiting.clear()

    workers = [loop.start(work_through) for _ in tasks[:_TASKS_AT_ONCE]]
    for worker in list(map(_finished, workers)):
        worker.result()
    return outcomes


def ahead(tasks: Iterable[Callable[[], object]]) -> None:
    """Fetch what is remembered once fetched. A fault is left for whoever comes to need it."""
    together(partial(settled, each) for each in tasks)


def settled(task: Callable[[], Outcome]) -> Outcome | InputError | QueryError:
    try:
        return task()
    except (InputError, QueryError) as error:
        return error


def aside(work: Callable[[], Outcome]) -> Outcome:
    """Do work that blocks. Within `together`, the other tasks go on meanwhile."""
    if (loop := _loop()) is None:
        return work()
    future = loop.lanes.submit(work)
    loop.flying.append((future, getcurrent()))
    loop.hub.switch()
    return future.result()


def gathered(
    serve: Callable[[list[tuple[Request, Future[Outcome]]]], None], request: Request
) -> Outcome:
    """Wait until every task waits, or many do, and have `serve` answer their requests at once."""
    answer: Future[Outcome] = Future()
    if loop := _loop():
        loop.requests.setdefault(serve, []).append((request, answer))
    else:
        serve([(request, answer)])
    return _finished(answer).result()


def once(work: Callable[..., Outcome], *, remembers: bool = True) -> Callable[..., Outcome]:
    """A caller who finds the same work under way waits for its outcome.

    If it `remembers`, later callers get that too, unless it was an error other than the query's.
    """
    known: dict[tuple[Hashable, ...], Future[Outcome]] = {}

    def call(*arguments: Hashable) -> Outcome:
        own: Future[Outcome] = Future()
        if (first := known.setdefault(arguments, own)) is own:
            try:
                own.set_result(work(*arguments))
            except BaseException as error:
                own.set_exception(error)
            if not (remembers and isinstance(own.exception(), QueryError | None)):
                del known[arguments]
        return _finished(first).result()

    return call


def _finished(future: Future[Outcome]) -> Future[Outcome]:
    if not future.done() and (loop := _loop()):
        task = getcurrent()
        future.add_done_callback(lambda _: loop.ready.put(task))
        loop.hub.switch()
    return future


def _loop() -> "_Loop | None":
    return getattr(_thread, "loop", None)


class _Loop:
    def __init__(self) -> None:
        self.hub = getcurrent()
        self.lanes = ThreadPoolExecutor(_LANES)
        self.ready: SimpleQueue[greenlet] = SimpleQueue()
        self.flying: deque[tuple[Future[Any], greenlet]] = deque()
        self.requests: dict[Callable[[Any], None], list[tuple[Any, Future[Any]]]] = {}
        self._tasks: dict[greenlet, None] = {}

    def run(self, work: Callable[[], Outcome]) -> Outcome:
        _thread.loop = self
        try:
            outcome = self.start(work)
            while not outcome.done():
                self._next_task().switch()
            return outcome.result()
        finally:
            _thread.loop = None
            # After Ctrl-C. Each unwinds, so that nothing is left half remembered.
            for task in list(self._tasks):
                task.throw()
            self.lanes.shutdown(cancel_futures=True)

    def start(self, work: Callable[[], Outcome]) -> Future[Outcome]:
        outcome: Future[Outcome] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)
            finally:
                del self._tasks[getcurrent()]

        task = greenlet(run, self.hub)
        self._tasks[task] = None
        self.ready.put(task)
        return outcome

    def _next_task(self) -> greenlet:
        if self.ready.empty() and self.flying:
            # The oldest, and not the first to finish, so that the order never varies.
            future, task = self.flying.popleft()
            futures.wait([future])
            return task
        is_full = sum(map(len, self.requests.values())) >= _REQUESTS_AT_ONCE
        if self.requests and (self.ready.empty() or is_full):
            serve, requests = self.requests.popitem()
            self.start(partial(serve, requests)).add_done_callback(partial(_fail_rest, requests))
        return self.ready.get()


def _fail_rest(requests: list[tuple[Any, Future[Any]]], served: Future[None]) -> None:
    for _, answer in requests:
        if not answer.done():
            answer.set_exception(served.exception())
