"""A small lender whose semantic layer has every kind of metric, in both of dbt's specs."""

from dataclasses import replace
from types import SimpleNamespace

import duckdb

from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.gold import GoldSource
from ledgerbench_adapter.project.artifacts import Artifacts
from ledgerbench_adapter.project.model import Conventions
from ledgerbench_adapter.project.read import read_project
from ledgerbench_adapter.warehouse.engines.duckdb import DuckDBWarehouse

TABLES = {
    "borrowers": """select n as borrower_id, ['North', 'South', null][n % 3 + 1] as region,
        n % 7 = 0 as is_staff from range(23) t(n)""",
    "grades": """select n as borrower_id, grade, valid_from, valid_to from range(23) t(n), (values
        ('A', date '2020-01-01', date '2025-03-10'), ('B', date '2025-03-10', null)
        ) v(grade, valid_from, valid_to)""",
    "loans": """select n as loan_id, n % 23 as borrower_id,
        timestamp '2024-12-01' + to_hours(n * 5) as opened_at,
        timezone('UTC', timestamp '2024-12-01' + to_hours(n * 5)) as signed_at,
        date '2024-12-04' + cast(n * 5 // 24 as int) as funded_on,
        ['open', 'void', 'repaid', 'open', 'open'][n % 5 + 1] as status,
        ['USD', 'EUR'][n % 2 + 1] as currency, cast(n % 9 + 1 as int) as term,
        cast(n * 37 % 1000 + 1234567.17 as decimal(12, 2)) as principal,
        cast(n * 41 % 1100 + 0.29 as decimal(12, 2)) as principal_usd,
        cast(n % 13 / 7 as double) as risk from range(900) t(n)""",
    "payments": """select n as payment_id, n // 3 as loan_id,
        date '2024-12-20' + cast(n // 6 as int) as paid_on,
        cast(n % 50 + 0.05 as decimal(9, 2)) as amount from range(1000) t(n)""",
    "balances": """select b as borrower_id, date '2025-01-03' + cast(w * 7 as int) as taken_on,
        cast(b * 10 + w + 0.5 as decimal(9, 2)) as owed from range(23) x(b), range(20) y(w)
        where b % 4 != w % 4""",
    "budgets": """select n as budget_id, last_day(date '2025-01-01' + to_months(n)) as month,
        cast(pow(2, n) as int) as planned from range(6) t(n)""",
    "large": 'select * from "bank"."main"."loans" where principal_usd > 500 -- hidden',
    "long": 'select large.* from "bank"."main"."large" where large.term > 4',
    "days": """select date '2024-01-01' + cast(n as int) as day,
        'H' || (month(day) + 5) // 6 || ' ' || year(day) as half from range(731) t(n)""",
}
HIDDEN = ("large", "long")


def where(name, test):
    return f"{{{{ Dimension('{name}') }}}} {test}"


REAL = where("loan__status", "!= 'void' and not ") + where("borrower__is_staff", "")
REAL_SQL = "from loans join borrowers using (borrower_id) where status != 'void' and not is_staff"


def _time(name, grain="day", **more):
    return {"name": name, "type": "time", "type_params": {"time_granularity": grain, **more}}


def _table(name):
    place = {"alias": name, "schema_name": "main", "database": "bank"}
    return place | {"relation_name": f'"bank"."main"."{name}"'}


def _model(name, entities, dimensions, **more):
    """The first dimension is the measures' time."""
    return {
        "name": name,
        "node_relation": _table(name),
        "defaults": {"agg_time_dimension": dimensions[0]["name"]} if name != "borrowers" else None,
        "entities": [{"name": e, "type": kind, "expr": f"{e}_id"} for e, kind in entities.items()],
        "dimensions": [
            {"name": each, "type": "categorical"} if isinstance(each, str) else each
            for each in dimensions
        ],
        **more,
    }


_VALID = [
    _time("valid_from", validity_params={"is_start": True, "is_end": False}),
    _time("valid_to", validity_params={"is_start": False, "is_end": True}),
]
_LOAN_TIMES = [_time("opened_at"), _time("signed_at"), _time("funded_on")]
MODELS = [
    _model("borrowers", {"borrower": "primary"}, ["region", "is_staff"]),
    _model("grades", {"borrower": "natural"}, [*_VALID, "grade"], primary_entity="grading"),
    _model(
        "loans", {"loan": "primary", "borrower": "foreign"}, [*_LOAN_TIMES, "status", "currency"]
    ),
    _model("payments", {"payment": "primary", "loan": "foreign"}, [_time("paid_on")]),
    _model("balances", {"borrower": "foreign"}, [_time("taken_on")], primary_entity="balance"),
    _model("budgets", {"budget": "primary"}, [_time("month", "month")]),
    _model("long", {}, [_time("funded_on")], primary_entity="long_loan"),
]
_LAST = {"name": "taken_on", "window_choice": "max"}
# name: (semantic model, aggregation, expression, filter, other settings)
SIMPLE = {
    "lent": ("loans", "sum", "principal_usd", REAL, {}),
    "lent_locally": ("loans", "sum", "principal", None, {}),
    "signed": ("loans", "count", "loan_id", None, {"agg_time_dimension": "signed_at"}),
    "funded": ("loans", "sum", "1", None, {"agg_time_dimension": "funded_on"}),
    "loan_count": ("loans", "count", "loan_id", REAL, {}),
    "borrower_count": ("loans", "count_distinct", "borrower_id", REAL, {}),
    "short_loans": ("loans", "sum_boolean", "term < 3", None, {}),
    "total_risk": ("loans", "sum", "risk", None, {}),
    "mean_term": ("loans", "average", "term", None, {}),
    "largest": ("loans", "max", "principal_usd", None, {}),
    "median_risk": ("loans", "median", "risk", None, {}),
    "high_risk": ("loans", "percentile", "risk", None, {"agg_params": {"percentile": 0.9}}),
    "repaid": ("payments", "sum", "amount", None, {}),
    "repaid_or_zero": ("payments", "sum", "amount", None, {}),
    "owed": ("balances", "sum", "owed", None, {"non_additive_dimension": _LAST}),
    "last_owed": (
        *("balances", "sum", "owed", None),
        {"non_additive_dimension": _LAST | {"window_groupings": ["borrower"]}},
    ),
    "planned": ("budgets", "sum", "planned", None, {}),
    "long_lent": ("long", "sum", "principal_usd", None, {}),
    "to_regulars": (
        *("loans", "sum", "principal_usd"),
        *("{{ Metric('funded', group_by=['borrower']) }} > 39", {}),
    ),
    "unknown_column": ("loans", "sum", "no_such_column", None, {}),
    "unknown_dimension": ("loans", "sum", "1", where("loan__colour", "= 'red'"), {}),
}
_FILLED = {"repaid_or_zero": {"fill_nulls_with": 0, "join_to_timespine": True}}


def _window(count, grain):
    return {"count": count, "granularity": grain}


CUMULATIVE = {
    "lent_ever": ("lent", {}),
    "lent_this_month": ("lent", {"grain_to_date": "month"}),
    "borrowers_3d": ("borrower_count", {"window": _window(3, "day")}),
    "repaid_last_month": ("repaid", {"window": _window(1, "month")}),
    "planned_2m": ("planned", {"window": _window(2, "month")}),
}


def _filter(template):
    return template and {"where_filters": [{"where_sql_template": template}]}


def _derived(expr, *inputs):
    metrics = [{"name": each} if isinstance(each, str) else each for each in inputs]
    return "derived", {"expr": expr, "metrics": metrics}


def _earlier(name, **offset):
    return {"name": name, "alias": "earlier", **(offset or {"offset_window": _window(1, "month")})}


_REPAID = {"name": "loan_count", "filter": _filter(where("loan__status", "= 'repaid'"))}
FORMULAS = {
    "loan_size": ("ratio", {"numerator": {"name": "lent"}, "denominator": {"name": "loan_count"}}),
    "repaid_share": (
        "ratio",
        {"numerator": _REPAID | {"alias": "done"}, "denominator": {"name": "loan_count"}},
    ),
    "net_lent": _derived("lent - repaid", "lent", "repaid"),
    "net_or_zero": _derived("lent - repaid_or_zero", "lent", "repaid_or_zero"),
    "net_change": _derived("net_lent - earlier", "net_lent", _earlier("net_lent")),
    "owed_change": _derived("owed - earlier", "owed", _earlier("owed")),
    "since_first": _derived("lent - earlier", "lent", _earlier("lent", offset_to_grain="month")),
    "borrowers_change": _derived(
        "borrowers_3d - earlier",
        *("borrowers_3d", _earlier("borrowers_3d", offset_window=_window(7, "day"))),
    ),
    "lent_since": _derived("lent_ever - earlier", "lent_ever", _earlier("lent_ever")),
    "cover": _derived("owed / lent_ever", "owed", "lent_ever"),
}
MISTAKES = [
    {"name": "by_term", "says": "sums terms", "measure": "term"},
    {
        "name": "any_status",
        "says": "keeps void",
        "filters": [where("borrower__is_staff", "= false")],
    },
    {"name": "only_large", "says": "reads large loans", "model": "large"},
    {
        "name": "when_funded",
        "says": "dates by funding",
        "trap": "period",
        "time_column": "funded_on",
    },
]
_META = {"lent": {"mistakes": MISTAKES}, "lent_locally": {"per": ["loan__currency"]}}


def semantic_manifest(has_measures):
    models = {model["name"]: {**model, "measures": []} for model in MODELS}
    metrics = dict(FORMULAS)
    filters = {}
    for name, (model, agg, expr, filters[name], more) in SIMPLE.items():
        filled = _FILLED.get(name, {})
        if has_measures:
            models[model]["measures"].append(
                {"name": f"m_{name}", "agg": agg, "expr": expr, **more}
            )
            metrics[name] = "simple", {"measure": {"name": f"m_{name}", **filled}}
        else:
            aggregation = {"semantic_model": model, "agg": agg, **more}
            metrics[name] = (
                "simple",
                {"expr": expr, "metric_aggregation_params": aggregation} | filled,
            )

    def named(role, name):
        if has_measures:
            return {f"{role}measure": {"name": f"m_{name}"}}
        return {f"{role}metric": {"name": name}}

    for name, (base, own) in CUMULATIVE.items():
        outer, inner = (named("", base), {}) if has_measures else ({}, named("", base))
        metrics[name] = "cumulative", {**outer, "cumulative_type_params": own | inner}
        filters[name] = filters[base] if has_measures else None
    conversion = {"entity": "loan", "window": _window(21, "day")}
    conversion |= named("base_", "funded") | named("conversion_", "paying")
    paying = {"semantic_model": "payments", "agg": "count"}
    metrics["paying"] = "simple", {"expr": "payment_id", "metric_aggregation_params": paying}
    if has_measures:
        models["payments"]["measures"].append(
            {"name": "m_paying", "agg": "count", "expr": "payment_id"}
        )
        metrics["paying"] = "simple", {"measure": {"name": "m_paying"}}
    metrics["early_payments"] = "conversion", {"conversion_type_params": conversion}
    filters["early_payments"] = where("loan__status", "= 'open'")
    spine = {
        "node_relation": _table("days"),
        "primary_column": {"name": "day", "time_granularity": "day"},
        "custom_granularities": [{"name": "half", "column_name": "half"}],
    }
    return {
        "semantic_models": list(models.values()),
        "metrics": [
            {"name": name, "type": kind, "type_params": parameters}
            | {"filter": _filter(filters.get(name))}
            | {"config": {"meta": {"ledgerbench": _META.get(name, {})}}}
            for name, (kind, parameters) in metrics.items()
        ],
        "project_configuration": {"time_spines": [spine]},
    }


def build_warehouse(folder):
    with duckdb.connect(folder / "bank.duckdb") as connection:
        for name, sql in TABLES.items():
            connection.execute(f"create table {name} as {sql}")
    credentials = SimpleNamespace(
        path="bank.duckdb", database="bank", schema="main", attach=(), settings={}, extensions=()
    )
    return DuckDBWarehouse(credentials, folder)


class Lender:
    def __init__(self, warehouse, target_dir, semantic=None, models=None, **conventions):
        nodes = {
            f"model.bank.{name}": _table(name)
            | {"unique_id": f"model.bank.{name}", "name": name, "resource_type": "model"}
            | {"schema": "main", "package_name": "bank", "compiled_code": sql}
            | {"meta": {"ledgerbench": {"hidden": name in HIDDEN}}}
            | (models or {}).get(name, {})
            for name, sql in TABLES.items()
        }
        semantic = semantic or semantic_manifest(has_measures=True)
        self.warehouse = warehouse
        self.artifacts = Artifacts({"nodes": nodes}, semantic, target_dir)
        read = read_project(self.artifacts, warehouse.columns, "duckdb", "main", "bank")
        self.project = replace(read.project, conventions=Conventions(**conventions))
        self.gold = GoldSource(self.project, self.artifacts, warehouse)

    def rows(self, metric, start=None, end=None, **more):
        recipe = Recipe(metric=metric, start=start, end=end, **more)
        return plain(self.gold.evaluate(recipe).result)

    def check(self, sql):
        return plain(self.warehouse.query(sql))


def plain(table):
    """Sorted rows, with midnights as days and numbers at one scale."""

    def cell(text, kind):
        if text is not None and kind in ("integer", "decimal", "float"):
            return round(float(text), 6)
        return text and text.removesuffix("T00:00:00")

    return sorted((tuple(map(cell, row, table.kinds)) for row in table.rows), key=repr)
