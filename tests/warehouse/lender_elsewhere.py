"""The lender of the gold tests, as a project on another engine."""

import json
from dataclasses import replace
from datetime import date

import sqlglot

from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.gold import GoldSource
from ledgerbench_adapter.project.artifacts import Artifacts
from ledgerbench_adapter.project.model import Conventions
from ledgerbench_adapter.project.read import read_project
from tests.gold import lender

MARCH = {"start": date(2025, 3, 1), "end": date(2025, 3, 31)}
_SKIPPED = ("unknown_column", "unknown_dimension")
METRICS = [
    name
    for name in (*lender.SIMPLE, *lender.CUMULATIVE, *lender.FORMULAS, "early_payments", "per_head")
    if name not in _SKIPPED
]
RECIPES = [
    *(Recipe(metric=name, **MARCH) for name in METRICS),
    Recipe(metric="lent", group_by=("borrower__region",), top=2),
    Recipe(metric="net_lent", group_by=("metric_time__month",)),
    Recipe(metric="repaid_or_zero", group_by=("metric_time__week",), **MARCH),
    Recipe(metric="borrowers_3d", group_by=("metric_time__day",), **MARCH),
]
_PER_HEAD = {
    "name": "per_head",
    "type": "derived",
    "type_params": {
        "expr": "loan_count / nullif(borrower_count, 0)",
        "metrics": [{"name": "loan_count"}, {"name": "borrower_count"}],
    },
}


def lender_on(warehouse, target_dir, quote='"', database="bank", **conventions):
    """The project and its gold. `quote` is what the engine's dbt adapter puts around a name."""
    semantic = lender.semantic_manifest(has_measures=True)
    semantic["metrics"].append(_PER_HEAD)
    nodes = {
        f"model.bank.{name}": {
            "unique_id": f"model.bank.{name}",
            "resource_type": "model",
            "name": name,
            "alias": name,
            "schema": "main",
            "database": "bank",
            "relation_name": f'"bank"."main"."{name}"',
            "compiled_code": sql,
            "meta": {"ledgerbench": {"hidden": name in lender.HIDDEN}},
        }
        for name, sql in lender.TABLES.items()
    }
    text = json.dumps([{"nodes": nodes}, semantic]).replace('"bank"', f'"{database}"')
    text = text.replace('\\"bank\\"', f'\\"{database}\\"').replace('\\"', json.dumps(quote)[1:-1])
    artifacts = Artifacts(*json.loads(text), target_dir)
    read = read_project(artifacts, warehouse.columns, warehouse.dialect, "main", database)
    project = replace(read.project, conventions=Conventions(**conventions))
    return project, GoldSource(project, artifacts, warehouse)


def in_dialect(data_type, dialect):
    return sqlglot.exp.DataType.build(data_type, dialect="duckdb").sql(dialect)


def values(table):
    """Engines differ in whether the first of a month is a day or an instant."""
    return [
        tuple(
            cell.removesuffix("T00:00:00+00:00") if isinstance(cell, str) else cell for cell in row
        )
        for row in lender.plain(table)
    ]
