"""The inside of a `python:` agent's process, which answers its parent's questions one at a time.

It imports nothing heavy, to start quickly.
"""

import dataclasses
import inspect
import json
import os
import queue
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable, Generator, Mapping
from contextlib import suppress
from copy import deepcopy
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents.failures import AccessDenied, outage_behind, summary_of
from ledgerbench_adapter.errors import InputError, QueryError, did_you_mean

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

Complete = Callable[[Any, Any], Any]
_SHAPES = (
    "Give a function of (request) or (request, execute_sql), "
    "or a class or object with complete(request, execute_sql)."
)

_READERS: dict[str, Callable[[str], Any]] = {
    "integer": int,
    "decimal": Decimal,
    "float": float,
    "boolean": lambda cell: cell == "true",
    "date": date.fromisoformat,
    "timestamp": datetime.fromisoformat,
}

_TRACEBACK_KEPT = 4_000


def serve(target: str) -> None:
    parent = _Parent()
    try:
        complete = _load(target)
    except InputError as error:
        parent.send({"problem": str(error)})
        return
    parent.send({"problem": None})
    while request := parent.next_request():
        parent.conclude(_answer(complete, request, parent))


class _Parent:
    """Takes the standard streams for itself, so that the agent's prints and reads are harmless."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        self._inbox: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._is_asking = False
        threading.Thread(target=self._listen, daemon=True).start()

    def next_request(self) -> dict[str, Any] | None:
        # What is not a request is the result of a query that the agent gave up waiting for.
        while "sql" in (message := self._inbox.get()):
            pass
        self._is_asking = True
        return message.get("request")

    def execute_sql(self, sql: str) -> "Rows":
        """Run one read-only query, and return its rows."""
        if not isinstance(sql, str):
            raise TypeError(f"execute_sql takes the text of a query, not {type(sql).__name__}")
        with self._lock:
            if not self._is_asking:
                raise QueryError("execute_sql was called after the reply was given")
            self.send({"sql": sql})
            execution = self._inbox.get()
        if execution["result"] is None:
            raise QueryError(execution["error"])
        return Rows(execution["result"])

    def conclude(self, outcome: dict[str, Any]) -> None:
        with self._lock:
            self._is_asking = False
            self.send(outcome)

    def send(self, message: dict[str, Any]) -> None:
        self._output.write(f"\n{json.dumps(message)}\n".encode())
        self._output.flush()

    def _listen(self) -> None:
        for line in self._input:
            with suppress(ValueError):
                self._inbox.put(json.loads(line))


def _answer(complete: Complete, request: dict[str, Any], parent: _Parent) -> dict[str, Any]:
    try:
        reply = complete(Fields(request, budget=Fields(request["budget"])), parent.execute_sql)
        if inspect.isawaitable(reply):
            reply = _event_loop().run_until_complete(_awaited(reply))
        return {"reply": _reply_text(reply)[: limits.MAX_REPLY_BYTES + 1]}
    except BaseException as error:
        return _describe_failure(error)


async def _awaited(reply: Awaitable[Any]) -> Any:
    return await reply


@cache
def _event_loop() -> "AbstractEventLoop":
    """One loop for every question: an SDK's async client is tied to the loop it first ran on."""
    import asyncio

    return asyncio.new_event_loop()


def _load(target: str) -> Complete:
    """Turn `MODULE:CALLABLE` into a function of the request and the SQL tool."""
    source, _, name = target.rpartition(":")
    if not source or not all(part.isidentifier() for part in name.split(".")):
        raise InputError(
            "name a module and a callable, as in python:my_agent:answer "
            "or python:agents/my_agent.py:answer."
        )
    sys.path.insert(0, os.getcwd())
    try:
        found = _find(_import(source), source, name)
        agent = _instantiate(found, name) if inspect.isclass(found) else found
        return _adapt(getattr(agent, "complete", agent), name)
    except InputError:
        raise
    except BaseException as error:
        raise InputError(_explain(error, source)) from error


def _import(source: str) -> ModuleType:
    if not source.endswith(".py"):
        return import_module(source)
    path = Path(source).expanduser().resolve()
    if not path.is_file():
        raise InputError(f"there is no file {path}. Correct the path.")
    # Its neighbours are importable, as they are for a script.
    sys.path.insert(0, str(path.parent))
    name = f"_agent_{path.stem}" if path.stem in sys.modules else path.stem
    spec = spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _find(module: ModuleType, source: str, name: str) -> Any:
    found: Any = module
    for part in name.split("."):
        if not hasattr(found, part):
            public = [each for each in dir(found) if not each.startswith("_")]
            hint = did_you_mean(part, public) or f" {_SHAPES}"
            raise InputError(f"{getattr(module, '__file__', source)} has no '{name}'.{hint}")
        found = getattr(found, part)
    return found


def _instantiate(agent_class: type, name: str) -> Any:
    if not _accepts(agent_class):
        raise InputError(
            f"the class {name} needs arguments. Make an object of it in the module, and name that."
        )
    return agent_class()


def _adapt(function: Any, name: str) -> Complete:
    if not callable(function):
        raise InputError(f"{name} cannot be called. {_SHAPES}")
    if _names_the_tool(function) and _accepts(function, "request", execute_sql="tool"):
        return lambda request, execute_sql: function(request, execute_sql=execute_sql)
    # An optional second parameter under another name is the agent's own setting.
    takes_anything = _accepts(function, *["anything"] * 20)
    if _accepts(function, "request") and not takes_anything:
        return lambda request, _: function(request)
    if _accepts(function, "request", "tool"):
        return lambda request, execute_sql: function(request, execute_sql)
    raise InputError(f"{name} takes {inspect.signature(function)}. {_SHAPES}")


def _names_the_tool(function: Callable[..., Any]) -> bool:
    try:
        return "execute_sql" in inspect.signature(function).parameters
    except ValueError:
        return False


def _accepts(function: Callable[..., Any], *arguments: str, **keywords: str) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except TypeError:
        return False
    except ValueError:
        pass  # Compiled code may have no signature to check.
    return True


def _explain(error: BaseException, source: str) -> str:
    if not isinstance(error, ModuleNotFoundError):
        return f"loading it raised {summary_of(error)}{_place_of(error)}. Fix that, and run again."
    if f"{source}.".startswith(f"{error.name}."):
        neighbours = (path.stem for path in Path().glob("*.py"))
        return (
            f"there is no module '{source}' in {os.getcwd()} or among the installed packages."
            f"{did_you_mean(source, neighbours)} Run from its folder, or give its .py file's path."
        )
    return (
        f"it imports '{error.name}'{_place_of(error)}, which {sys.executable} does not have. "
        "Install it there, or run the agent in its own environment with cmd:."
    )


class Fields(dict[str, Any]):
    """A dict that can also be read like a pydantic model."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no field '{name}', only {', '.join(self)}")
        return self[name]

    def model_dump(self, **_options: Any) -> dict[str, Any]:
        return {
            name: value.model_dump() if isinstance(value, Fields) else deepcopy(value)
            for name, value in self.items()
        }

    def model_dump_json(self, indent: int | None = None) -> str:
        return json.dumps(self, indent=indent, ensure_ascii=False)


class Rows(list[tuple[Any, ...]]):
    """A query's rows. Awaiting them gives the same rows."""

    # `asyncio.gather` keeps what it awaits in a dict.
    __hash__ = object.__hash__  # type: ignore[assignment]

    def __init__(self, table: Mapping[str, Any]) -> None:
        super().__init__(tuple(map(_typed, table["kinds"], row)) for row in table["rows"])
        self.columns: tuple[str, ...] = tuple(table["columns"])
        self.truncated: bool = table["truncated"]

    def __await__(self) -> Generator[None, None, "Rows"]:
        yield from ()
        return self


def _reply_text(reply: Any) -> str:
    if isinstance(reply, bytes):
        return reply.decode("utf-8", "replace")
    if isinstance(reply, str):
        return reply
    if hasattr(reply, "_asdict"):
        reply = reply._asdict()
    return json.dumps(reply, default=_plain, ensure_ascii=False, skipkeys=True)


def _typed(kind: str, cell: str | None) -> Any:
    # A warehouse has values that Python lacks, such as the date "infinity".
    with suppress(ValueError, ArithmeticError):
        if cell is not None and kind in _READERS:
            return _READERS[kind](cell)
    return cell


def _plain(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "action") and hasattr(value, "__dict__"):
        return {"action": value.action, **vars(value)}
    return str(value)


def _describe_failure(error: BaseException) -> dict[str, Any]:
    if outage := outage_behind(error):
        return {
            "outage": str(outage),
            "is_denial": isinstance(outage, AccessDenied),
            "retry": outage.retry,
            "retry_after": outage.retry_after,
        }
    frames = error.__traceback__.tb_next if error.__traceback__ else None
    lines = traceback.format_exception(None, error, frames)
    return {"error": summary_of(error), "traceback": "".join(lines)[-_TRACEBACK_KEPT:]}


def _place_of(error: BaseException) -> str:
    """The innermost line that is neither ours nor Python's own."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        is_pythons = frame.filename.startswith("<") or "importlib" in frame.filename
        if not is_pythons and frame.filename != __file__:
            return f" ({frame.filename}, line {frame.lineno})"
    return ""
