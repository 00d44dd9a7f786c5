"""Write the naive agent's query, and its assumptions."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache

from sqlglot import exp, parse_one

from ledgerbench_adapter.agents.naive.plan import Place, Plan, make_plan
from ledgerbench_adapter.agents.naive.question import Question, read_question
from ledgerbench_adapter.agents.naive.schema import read_schema
from ledgerbench_adapter.formats.wire import Request, Response

_VERBS = {
    "sum": "Summed",
    "avg": "Averaged",
    "min": "Took the minimum of",
    "max": "Took the maximum of",
}


def answer_naively(request: Request) -> Response:
    question = read_question(request.question)
    plan = make_plan(question, read_schema(request.schema_ddl))
    if plan is None:
        return Response(action="refuse", refusal_reason="No table or column matches the question.")
    return Response(
        action="answer",
        sql=_write_sql(plan, question, request.dialect),
        assumptions=tuple(_assumptions(plan, question)),
    )


def _write_sql(plan: Plan, question: Question, dialect: str) -> str:
    def column(place: Place) -> str:
        number = (plan.source, *plan.joins).index(place.source) + 1
        return f"t{number}.{place.field.sql}"

    measured = column(Place(plan.source, plan.measure)) if plan.measure else "*"
    distinct = "DISTINCT " if plan.aggregate == "count" and plan.measure else ""
    outputs = [f"{plan.aggregate.upper()}({distinct}{measured}) AS answer"]
    if plan.group:
        key = column(plan.group)
        outputs.insert(0, _start_of(plan.grain, dialect).format(key) if plan.grain else key)
    lines = [f"SELECT {', '.join(outputs)}", f"FROM {plan.source.sql} AS t1"]
    for number, other in enumerate(plan.joins, 2):
        if link := plan.source.link_to(other):
            lines.append(f"JOIN {other.sql} AS t{number} ON t{number}.{link.sql} = t1.{link.sql}")
    conditions = []
    for each in plan.filters:
        value = exp.Literal.string(each.value).sql(dialect)
        tests = [f"LOWER({column(Place(each.source, field))}) = {value}" for field in each.fields]
        conditions.append(f"({' OR '.join(tests)})" if tests[1:] else tests[0])
    if plan.time and question.start:
        conditions.append(f"{column(plan.time)} >= {_midnight(question.start, dialect)}")
    if plan.time and question.end and question.end < date.max:
        after = question.end + timedelta(days=1)
        conditions.append(f"{column(plan.time)} < {_midnight(after, dialect)}")
    if conditions:
        lines.append("WHERE " + "\n  AND ".join(conditions))
    if plan.group:
        lines.append("GROUP BY 1")
        lines.append(f"ORDER BY 2 DESC\nLIMIT {question.top}" if question.top else "ORDER BY 1")
    return "\n".join(lines)


def _assumptions(plan: Plan, question: Question) -> Iterator[str]:
    table = plan.source.name
    if plan.measure is None:
        yield f"Counted rows of {table}."
    else:
        yield f"{_VERBS.get(plan.aggregate, 'Counted distinct')} {table}.{plan.measure.name}."
    for other in plan.joins:
        yield f"Joined to {other.name}."
    for each in plan.filters:
        tests = (f"{field.name} is '{each.value}'" for field in each.fields)
        yield f"Only rows where {' or '.join(tests)}."
    if plan.time and (question.start or question.end):
        yield f"Dated by {plan.time.source.name}.{plan.time.field.name}."
        if question.start and question.end:
            yield f"The period is {question.start} to {question.end}, inclusive."
        else:
            side = "after" if question.start else "before"
            yield f"On or {side} {question.start or question.end}."


def _midnight(day: date, dialect: str) -> str:
    # BigQuery compares a TIMESTAMP with text, but not with a DATE.
    return f"'{day}'" if dialect == "bigquery" else f"CAST('{day}' AS DATE)"


@lru_cache(maxsize=64)
def _start_of(grain: str, dialect: str) -> str:
    """A template for the first day of the grain that holds a column."""
    truncated = parse_one(f"DATE_TRUNC('{grain}', CAST(slot AS DATE))", dialect="duckdb")
    return truncated.sql(dialect).replace("slot", "{}")
