"""The one module that knows MetricFlow, whose engine class is not a stable API."""

import importlib
import logging
import re
import threading
from collections.abc import Sequence
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.warehouse.engines import engine_named

_PACKAGES = ("metricflow", "metricflow_semantics", "metricflow_semantic_interfaces")
_MAX_REASON_CHARACTERS = 300
# MetricFlow numbers its aliases from shared counters.
_LOCK = threading.Lock()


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
