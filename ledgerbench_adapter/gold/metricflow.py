"""The one module that calls MetricFlow, whose engine class is not a stable API, and its cache."""

import contextlib
import hashlib
import importlib
import json
import logging
import os
import re
import threading
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.warehouse.engines import engine_named

_PACKAGES = ("metricflow", "metricflow_semantics", "metricflow_semantic_interfaces")
_MAX_REASON_CHARACTERS = 300
# MetricFlow numbers its aliases from shared counters.
_LOCK = threading.Lock()
_MAX_ENTRIES = 5_000


def compile_metric(
    manifest_json: str,
    adapter_type: str,
    metric: str,
    group_by: Sequence[str] = (),
    where: Sequence[str] = (),
) -> str:
    """The SQL for one metric of a semantic manifest. Nothing is run."""
    engine = engine_named(adapter_type)
    if not (engine and engine.metricflow):
        raise InputError(f"MetricFlow writes no SQL for {adapter_type}. Give gold as `sql`.")
    with _LOCK:
        for package in _PACKAGES:
            logging.getLogger(package).setLevel(logging.CRITICAL + 1)
        from metricflow.engine.metricflow_engine import MetricFlowQueryRequest

        request = MetricFlowQueryRequest.create(
            metric_names=[metric], group_by_names=list(group_by), where_constraints=list(where)
        )
        try:
            explained = _engine(manifest_json, *engine.metricflow).explain(request)
        # It rejects a definition with anything from its own exceptions to a failed assertion.
        except Exception as error:
            raise InputError(f"MetricFlow cannot compile it: {_reason(error, metric)}") from error
        return str(explained.sql_statement.without_descriptions.sql)


@lru_cache(maxsize=64)
def _engine(manifest_json: str, engine: str, renderer: str) -> Any:
    from metricflow.engine.metricflow_engine import MetricFlowEngine
    from metricflow.protocols.sql_client import SqlEngine
    from metricflow_semantics.model.dbt_manifest_parser import (
        parse_manifest_from_dbt_generated_manifest,
    )
    from metricflow_semantics.model.semantic_manifest_lookup import SemanticManifestLookup

    module, renderer = renderer.split(".")
    renderers = importlib.import_module(f"metricflow.sql.render.{module}")
    client = SimpleNamespace(
        sql_engine_type=SqlEngine[engine], sql_plan_renderer=getattr(renderers, renderer)()
    )
    manifest = parse_manifest_from_dbt_generated_manifest(manifest_json)
    return MetricFlowEngine(SemanticManifestLookup(manifest), client)


def _reason(error: BaseException, metric: str) -> str:
    """The first complaint of a report that runs to many lines."""
    text = str(error) or type(error).__name__
    if found := re.search(
        r"Message:(.+?)(?:Common issues|Query Input|Issue Location|$)", text, re.S
    ):
        text = found[1]
    text = re.sub(rf"\w+\('{metric}'\)", "this metric", text)
    return " ".join(text.split())[:_MAX_REASON_CHARACTERS]


class CompileCache:
    """Compiled SQL kept on disk, so that a second run needs no MetricFlow. Values are never kept.

    A file that cannot be read or written only costs time.
    """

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
    """MetricFlow's version, and the text of this module."""
    wrapper = Path(__file__).read_text("utf-8")
    return _digest([metadata.version("metricflow"), wrapper])
