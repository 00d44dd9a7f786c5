"""Compiled SQL kept on disk, so that a second run needs no MetricFlow. Values are never kept."""

import contextlib
import hashlib
import json
import os
import threading
from collections.abc import Callable
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path

from ledgerbench_adapter.errors import InputError

_MAX_ENTRIES = 5_000


class CompileCache:
    """A file that cannot be read or written only costs time."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "compiled.json"
        self._used: dict[str, list[str]] = {}
        self._changed = False
        self._lock = threading.Lock()

    def get(self, inputs: object, compile_sql: Callable[[], str]) -> str:
        """The SQL for `inputs`, which are all that it depends on. A refusal is kept too."""
        key = _digest([_code_version(), inputs])
        with self._lock:
            entry = self._used.get(key) or self._stored.get(key)
            if entry is None:
                try:
                    entry = [compile_sql(), ""]
                except InputError as error:
                    entry = ["", str(error)]
                self._changed = True
            self._used[key] = entry
        sql, problem = entry
        if problem:
            raise InputError(problem)
        return sql

    def withdraw(self) -> None:
        """Keep the entries in memory alone until `flush`, since an agent could read the file."""
        with self._lock:
            self._changed |= bool(self._stored)
            for path in self._path.parent.glob("compiled.*"):
                with contextlib.suppress(OSError):
                    path.unlink()

    def flush(self) -> None:
        with self._lock:
            if not self._changed:
                return
            unused = [pair for pair in self._stored.items() if pair[0] not in self._used]
            entries = dict([*self._used.items(), *unused][: max(_MAX_ENTRIES, len(self._used))])
            draft = self._path.with_suffix(f".{os.getpid()}.{id(self)}.tmp")
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                draft.write_text(json.dumps({"digest": _digest(entries), "entries": entries}))
                draft.replace(self._path)
                self._changed = False
            except OSError:
                with contextlib.suppress(OSError):
                    draft.unlink()

    @cached_property
    def _stored(self) -> dict[str, list[str]]:
        try:
            document = json.loads(self._path.read_bytes())
            # Damage that is still JSON must not become gold.
            if document["digest"] == _digest(document["entries"]):
                return dict(document["entries"])
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            pass
        return {}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


@cache
def _code_version() -> str:
    """MetricFlow's version, and the text of the module that calls it."""
    wrapper = Path(__file__).with_name("metricflow.py").read_text("utf-8")
    return _digest([metadata.version("metricflow"), wrapper])
