"""A semantic layer for the made-up group: ten metrics for each line of business."""

from typing import Any

from benchmarks.speed.support.large_tables import Table

Node = dict[str, Any]
_UNSET = {"description": None, "label": None, "metadata": None, "config": {"meta": {}}}
_MEASURES = {
    "orders": (
        ("value", "sum", "amount"),
        ("fees", "sum", "shipping_fee"),
        ("rows", "sum", "1"),
        ("buyers", "count_distinct", "{line}_account_id"),
    ),
    "items": (("units", "sum", "quantity"),),
    "refunds": (("refunded", "sum", "refund_amount"),),
    "accounts": (),
}


def semantic_manifest(lines: list[str], tables: list[Table]) -> Node:
    named = {table.name: table for table in tables}
    models = [_model(named["offices"], "", ())]
    models += [
        _model(named[f"{line}_{things}"], line, measures)
        for line in lines
        for things, measures in _MEASURES.items()
    ]
    column = {"name": "date_day", "time_granularity": "day"}
    spine = {"node_relation": _place("time_spine"), "primary_column": column}
    return {
        "semantic_models": models,
        "metrics": [metric for line in lines for metric in _metrics(line)],
        "project_configuration": {"time_spines": [spine], "time_spine_table_configurations": []},
    }


def _model(table: Table, line: str, measures: tuple[tuple[str, str, str], ...]) -> Node:
    keys = [(table.fields[0], "primary"), *((f, "foreign") for f in table.fields if f.refers_to)]
    days = [field.name for field in table.fields if field.name.endswith("_on")]
    labels = [field.name for field in table.fields if field.values or field.name == "is_test"]
    by_day = {"type": "time", "type_params": {"time_granularity": "day"}}
    return _UNSET | {
        "name": table.name,
        "node_relation": _place(table.name),
        "defaults": {"agg_time_dimension": days[0]} if days else None,
        "entities": [
            _UNSET | {"name": key.name.removesuffix("_id"), "type": kind, "expr": key.name}
            for key, kind in keys
        ],
        "dimensions": [
            *(_UNSET | {"name": name, "type": "categorical"} for name in labels),
            *(_UNSET | {"name": name} | by_day for name in days),
        ],
        "measures": [
            _UNSET | {"name": f"{line}_{name}", "agg": agg, "expr": expr.format(line=line)}
            for name, agg, expr in measures
        ],
    }


def _metrics(line: str) -> list[Node]:
    real = (
        f"{{{{ Dimension('{line}_order__status') }}}} != 'cancelled' "
        f"and not {{{{ Dimension('{line}_account__is_test') }}}}"
    )

    def measured(label: str, measure: str, where: str = "", kind: str = "simple") -> Node:
        return _metric(label, kind, {"measure": {"name": f"{line}_{measure}"}}, where)

    gross = measured(f"Gross {line} revenue", "value", real)
    refunded = measured(f"Refunded {line} amount", "refunded")
    count = measured(f"Completed {line} orders", "rows", real)
    now = {"name": gross["name"], "alias": "gross"}
    back = {"name": refunded["name"], "alias": "refunded"}
    before = now | {"alias": "earlier", "offset_window": {"count": 1, "granularity": "month"}}
    ratio = {"numerator": {"name": gross["name"]}, "denominator": {"name": count["name"]}}
    return [
        *(gross, refunded, count),
        measured(f"{line.title()} shipping fees", "fees", real),
        measured(f"Active {line} accounts", "buyers", real),
        measured(f"{line.title()} units", "units"),
        measured(f"{line.title()} bookings to date", "value", real, "cumulative"),
        _metric(f"Average {line} order value", "ratio", ratio),
        _metric(f"Net {line} revenue", "derived", _formula("gross - refunded", now, back)),
        _metric(f"Monthly {line} growth", "derived", _formula("gross / earlier - 1", now, before)),
    ]


def _formula(expr: str, *inputs: Node) -> Node:
    return {"expr": expr, "metrics": list(inputs)}


def _metric(label: str, kind: str, parameters: Node, where: str = "") -> Node:
    return _UNSET | {
        "name": label.lower().replace(" ", "_"),
        "label": label,
        "description": f"{label}, as the finance team reports it.",
        "type": kind,
        "type_params": parameters,
        "filter": {"where_filters": [{"where_sql_template": where}]} if where else None,
    }


def _place(table: str) -> Node:
    name = f'"large"."main"."{table}"'
    return {"alias": table, "schema_name": "main", "database": "large", "relation_name": name}
