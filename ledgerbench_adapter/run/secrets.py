"""Keep keys and tokens out of everything that a run stores or prints."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

from pydantic import BaseModel

from ledgerbench_adapter import credentials
from ledgerbench_adapter.formats.base import free_fields, updated
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.trace import Execution, Trace
from ledgerbench_adapter.formats.verdict import Verdict

Model = TypeVar("Model", bound=BaseModel)
MASK = "[redacted]"
_SHORTEST = 4


class Redactor:
    """Knows the environment's secrets, those in `command`, and any that it is given.

    What is `shown` anyway is no secret: a password may well be the database's name.
    """

    def __init__(self, given: Iterable[str] = (), command: str = "", shown: str = "") -> None:
        found = {*given, *credentials.secrets_in_text(command)}
        for name, value in os.environ.items():
            found |= credentials.secrets_in_variable(name, value)
        self._secrets = credentials.longest_first(
            each for each in found if len(each) >= _SHORTEST and each not in shown
        )

    def text(self, text: str) -> str:
        return credentials.without(self._secrets, text, MASK)

    def record(self, record: Model) -> Model:
        """For what is not graded."""
        masked: Model = _masked(record, self._secrets)
        return masked

    def trace(
        self,
        trace: Trace,
        grade: Callable[[Trace], Verdict],
        execute: Callable[[str], Execution],
        read_again: Callable[[Trace], Trace],
    ) -> Trace:
        """Mask each secret whose mask changes neither what the query returns nor the verdict.

        Any other is the reply's data, such as a date that a variable happens to hold too. The
        masked trace is the one that is graded, now and whenever the folder is graded again.
        """
        for secret in self._secrets:
            masked = _masked(trace, [secret])
            if trace.response and secret in (trace.response.text or ""):
                # Reading a message cuts it up, and a piece of a secret would escape its mask.
                masked = read_again(_unread(masked))
            if (
                masked != trace
                and _returns_the_same(trace, masked, secret, execute)
                and _statuses(grade(masked)) == _statuses(grade(trace))
            ):
                trace = masked
        return trace


def _unread(trace: Trace) -> Trace:
    """Without the words that were taken from its message."""
    assert trace.response
    blank = {"value": None, "assumptions": (), "clarifying_question": None, "refusal_reason": None}
    cleared = {name: blank[name] for name in blank.keys() & set(trace.response.from_text)}
    return trace.model_copy(update={"response": trace.response.model_copy(update=cleared)})


def _masked(content: Any, secrets: Collection[str]) -> Any:
    """Only free text is masked, so that a record stays valid."""
    match content:
        case str():
            return credentials.without(secrets, content, MASK)
        case dict():
            return {name: _masked(value, secrets) for name, value in content.items()}
        case tuple() | list():
            return type(content)(_masked(value, secrets) for value in content)
        case Table():
            rows = tuple(
                tuple(
                    _masked(cell, secrets) if kind == "text" else cell
                    for cell, kind in zip(row, content.kinds, strict=True)
                )
                for row in content.rows
            )
            columns = _masked(content.columns, secrets)
            return updated(content, {"columns": columns, "rows": rows})
        case BaseModel():
            names = free_fields(type(content))
            return updated(content, {e: _masked(getattr(content, e), secrets) for e in names})
    return content


def _returns_the_same(
    trace: Trace, masked: Trace, secret: str, execute: Callable[[str], Execution]
) -> bool:
    """The stored query is run again for evidence, so it must still mean what it did."""
    for before, after in ((trace, masked), (trace.follow_up, masked.follow_up)):
        was, now = before and before.execution, after and after.execution
        if was and now and now.result and now.sql != was.sql:
            again = _masked(execute(now.sql).result, [secret])
            if again is None or Counter(again.rows) != Counter(now.result.rows):
                return False
    return True


def _statuses(verdict: Verdict | None) -> object:
    if verdict is None:
        return None
    axes = {axis: ruled.status for axis, ruled in verdict.axes.items()}
    return verdict.business_correct, axes, _statuses(verdict.follow_up)
