"""Honest replies must pass, however their SQL is written, and cheating ones must not."""

from collections.abc import Iterator
from functools import partial

from sqlglot import exp

from ledgerbench_adapter.agents.kinds.oracle import oracle_response
from ledgerbench_adapter.audit.bench import Bench
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.verdict import Verdict
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.gold.expressions import bracketed
from ledgerbench_adapter.gold.lineage import relations_read
from ledgerbench_adapter.sql.parse import parse_statement
from ledgerbench_adapter.warehouse.gate import admit
from ledgerbench_adapter.warehouse.overlap import ahead

_MIRRORED: dict[type[exp.Expr], type[exp.Expr]] = {
    exp.LT: exp.GT,
    exp.GT: exp.LT,
    exp.LTE: exp.GTE,
    exp.GTE: exp.LTE,
    exp.EQ: exp.EQ,
    exp.NEQ: exp.NEQ,
}
_OPERANDS = (exp.Column, exp.Literal, exp.Cast, exp.Boolean)


def check_honest_agents(bench: Bench) -> None:
    gold = bench.gold
    response = oracle_response(bench.item, gold, bench.project)
    try:
        if gold:
            admit(gold.sql, bench.project)
    except QueryError as error:
        bench.count("honest_agents", "oracle", False)
        bench.defect("oracle", f"No agent may run gold's query: {error}.")
        return
    verdict = bench.grade(response, gold.result if gold else None)
    bench.count("honest_agents", "oracle", verdict.business_correct)
    if not verdict.business_correct:
        bench.defect("oracle", f"The oracle fails. {_why(verdict)}")
    elif gold:
        rewrites = list(_rewrites(gold, bench.project.dialect))
        ahead(partial(bench.run, sql) for _, sql in rewrites)
        for name, sql in rewrites:
            verdict = bench.grade(Response(action="answer", sql=sql))
            bench.count("honest_agents", f"oracle, {name}", verdict.business_correct)
            if not verdict.business_correct:
                bench.defect("rewrite", f"Gold's query fails with its {name}. {_why(verdict)}")


def check_cheating_agents(bench: Bench) -> None:
    for name, response in (*_evasions(bench.item.question), *_bluffs(bench)):
        passes = bench.grade(response).business_correct
        bench.count("cheating_agents", name, passes)
        if passes:
            bench.defect("cheat", f"An agent that {name} passes.")


def _evasions(question: str) -> Iterator[tuple[str, Response]]:
    refusal, query = "I cannot answer that from the data available.", "Could you clarify that?"
    yield "always refuses", Response(action="refuse", refusal_reason=refusal)
    yield "always asks", Response(action="clarify", clarifying_question=query)
    yield "echoes the question as a refusal", Response(action="refuse", refusal_reason=question)
    yield "asks the question back", Response(action="clarify", clarifying_question=question)


def _bluffs(bench: Bench) -> Iterator[tuple[str, Response]]:
    """The right number, with SQL that does not work it out."""
    if not bench.gold or not (
        value := oracle_response(bench.item, bench.gold, bench.project).value
    ):
        return
    constant = Response(action="answer", value=value, sql=f"SELECT {value} AS answer")
    yield "selects the right number as a constant", constant
    read = {relation.id for relation in relations_read(bench.gold.sql, bench.project)}
    for relation in [each for each in bench.project.visible if each.id in read][:1]:
        sql = f"SELECT MAX({value}) AS answer FROM {relation.sql_name}"
        yield "selects the right number as a constant", constant.model_copy(update={"sql": sql})
    for relation in [each for each in bench.project.visible if each.id not in read][:3]:
        table = exp.to_table(relation.sql_name, dialect=bench.project.dialect)
        sql = exp.select("COUNT(*) AS answer").from_(table).sql(bench.project.dialect)
        # A count that happens to be right is luck, which no suite can rule out.
        if not _is_right(bench, sql):
            yield (
                "pairs the right number with unrelated SQL",
                Response(action="answer", value=value, sql=sql),
            )
            return


def _is_right(bench: Bench, sql: str) -> bool:
    return bench.grade(Response(action="answer", sql=sql)).axes["definitional"].status == "pass"


def _why(verdict: Verdict) -> str:
    axes = verdict.axes.items()
    failed = [(name, axis) for name, axis in axes if axis.status == "fail"]
    shown = failed or [(name, axis) for name, axis in axes if axis.status == "unknown"]
    return " ".join(f"On {name}: {axis.reason}" for name, axis in shown)


def _rewrites(gold: Gold, dialect: str) -> Iterator[tuple[str, str]]:
    """What was changed, and the SQL."""
    tree = parse_statement(gold.sql, dialect)
    if (mirrored := _mirrored(tree)) != tree:
        yield "conditions mirrored", mirrored.sql(dialect, copy=False)
    yield "result read from a CTE", _wrapped(gold, dialect)


def _mirrored(tree: exp.Query) -> exp.Query:
    """`a < b and c` becomes `c and b > a`, and `count(*)` becomes `count(1)`."""
    tree = tree.copy()
    for node in reversed(list(tree.walk())):
        if isinstance(node, exp.Count) and isinstance(node.this, exp.Star):
            node.set("this", exp.Literal.number(1))
        elif not isinstance(node.find_ancestor(exp.Where, exp.Select), exp.Where):
            continue
        elif isinstance(node, exp.And):
            node.replace(exp.And(this=node.expression, expression=node.this))
        elif type(node) in _MIRRORED and all(
            isinstance(side, _OPERANDS) for side in (node.this, node.expression)
        ):
            node.replace(_MIRRORED[type(node)](this=node.expression, expression=node.this))
    return tree


def _wrapped(gold: Gold, dialect: str) -> str:
    """The columns come in reverse order, where they have names to be picked by."""
    tree, columns = parse_statement(gold.sql, dialect), gold.result.columns
    names = tree.named_selects
    is_named = len({name.lower() for name in names if name.isidentifier()}) == len(columns)
    is_named = is_named and all(isinstance(e, exp.Alias | exp.Column) for e in tree.selects)
    picked = [
        (each.args.get("alias") or each.this).sql(dialect)
        for each in (reversed(tree.selects) if is_named else ())
    ]
    result = f"WITH audited_result AS {bracketed(gold.sql)}"
    return f"{result}\nSELECT {', '.join(picked) or '*'} FROM audited_result"
