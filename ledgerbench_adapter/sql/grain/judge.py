"""Decide whether one term of an aggregate is safe, and word the problem if it is not."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from sqlglot import exp

from ledgerbench_adapter.english.nouns import noun_of
from ledgerbench_adapter.project.roles import is_identifier
from ledgerbench_adapter.sql.grain.facts import (
    Closure,
    Fact,
    Facts,
    Tally,
    Variable,
    imply,
    one_group,
    origin_of,
)
from ledgerbench_adapter.sql.grain.scope import Doubt, Scope
from ledgerbench_adapter.sql.grain.values import (
    Link,
    Note,
    Problem,
    Rows,
    Source,
    Table,
    Term,
    Terms,
)
from ledgerbench_adapter.sql.plan import QueryPlan, conjuncts

_REPAIR = "De-duplicate on the row's key together with the amount, or filter with EXISTS."


class Site(NamedTuple):
    """Where an aggregate is computed."""

    node: exp.Expr
    name: str
    scope: Scope
    group: Facts
    """Both rows fall in one group or partition."""


class Proof(NamedTuple):
    closure: Closure
    """What follows without any doubt."""
    proved: bool
    rests_on: Doubt | None = None
    """Something that would complete the proof, if it were true."""


def prove(
    site: Site, assumed: Facts, goal: Callable[[Closure], bool], trusted: Collection[object] = ()
) -> Proof:
    """Try to reach `goal` for two rows of one group; then again, with the benefit of each doubt."""
    assumed = (*site.group, *assumed)
    closure = Closure(assumed)
    if goal(closure):
        return Proof(closure, True)
    doubts = [fact for fact in site.scope.analysis.doubts if fact not in trusted]
    if not doubts or not goal(Closure((*assumed, *doubts))):
        return Proof(closure, False)
    # The shortest run of doubts that suffices ends in one that is needed.
    low, high = 1, len(doubts)
    while low < high:
        middle = (low + high) // 2
        if goal(Closure((*assumed, *doubts[:middle]))):
            high = middle
        else:
            low = middle + 1
    return Proof(closure, False, site.scope.analysis.doubts[doubts[low - 1]])


def prove_once(site: Site, assumed: Facts) -> Proof:
    """Whether two rows of one group, of which `assumed` holds, are one row."""
    return prove(site, assumed, lambda closure: site.scope.rows.same in closure)


def check_term(site: Site, term: Term, kind: str) -> Problem | None:
    if term.obscure:
        message = f"{site.name}() cannot be checked: {term.obscure}."
        return Problem("unknown", "not_understood", message, site.node)
    attempts = []
    # A merged amount comes last, so that another factor may still give the term its grain.
    for source in sorted(term.sources, key=lambda each: bool(each.merged)):
        assumed = (*term.given, *(source.row if kind == "sum" else source.own))
        proof = prove_once(site, assumed)
        shares = _as_if_alone(term, source, site.scope.rows) if kind != "count" else ()
        if proof.proved or any(prove_once(site, (*assumed, each)).proved for each in shares):
            if not source.merged or kind == "count":
                return None
            return _merged(site, source)
        attempts.append((source, proof))
    return repeated(site, attempts) if attempts else None


def repeated(site: Site, attempts: Sequence[tuple[Source, Proof]]) -> Problem:
    for source, proof in attempts:
        if proof.rests_on:
            return undecided(site, source.label, proof)
    source, proof = attempts[0]
    culprit = blame(site.scope.rows, proof.closure)
    message = f"{site.name}({source.label}) is repeated by {culprit.cause}. {culprit.repair}"
    return Problem("fail", "fan_out", message, site.node, culprit.node)


def undecided(site: Site, label: str, proof: Proof) -> Problem:
    doubt = proof.rests_on
    assert doubt is not None
    message = f"{site.name}({label}) cannot be decided: {doubt.says}."
    if doubt.keyless:
        message += f" {_declaration(doubt.keyless, proof.closure)} would decide it."
    culprit = blame(site.scope.rows, proof.closure)
    return Problem("unknown", doubt.code, message, site.node, culprit.node)


def check_distinct(site: Site, term: Term, variable: Variable) -> Problem | None:
    """`sum(distinct x)` is right only where x tells its rows apart."""
    if term.obscure:
        return check_term(site, term, "sum")
    closure = Closure((*site.group, *term.given, variable.same, variable.filled))
    if not term.sources or any(closure.covers(source.own) for source in term.sources):
        return None
    message = (
        f"{site.name}(distinct {term.sources[0].label}) merges equal amounts of different rows. "
        f"{_REPAIR}"
    )
    return Problem("fail", "distinct_repair", message, site.node)


def check_thinned(site: Site, term: Term, variable: Variable) -> Problem | None:
    """Keeping one row for each amount is DISTINCT by another name."""
    for each in site.scope.analysis.thinnings if term.sources else ():
        is_read = variable.unpadded() in each.variables or each.amounts.intersection(term.sources)
        if not is_read or any(each.follows.covers(source.own) for source in term.sources):
            continue
        if each.when in Closure(term.given):
            hopeful = any(each.might_follow.covers(source.own) for source in term.sources)
            merged = term.sources[0]._replace(merged="unless_keyed" if hopeful else "surely")
            return _merged(site, merged)
    return None


def check_overlap(site: Site, term: Term) -> Problem | None:
    """No join repeats a row that two branches of a union take, and yet it is added twice."""
    if not term.overlaps or Closure(site.group).covers(term.overlaps):
        return None
    message = (
        f"{site.name}({term.sources[0].label}) cannot be decided: two branches of a UNION ALL may "
        "take the same row. Give them filters that exclude each other, or join the filters with OR."
    )
    return Problem("unknown", "not_understood", message, site.node)


def check_snapshots(site: Site, term: Term) -> list[Note]:
    """A balance may be summed if each of its holders contributes one snapshot."""
    notes = []
    for snapshot in term.snapshots:
        goals = (snapshot.moment, site.scope.rows.same)
        proof = prove(site, (*term.given, *snapshot.holder), _any_of(goals), (snapshot.keyless,))
        if proof.proved and snapshot.unions:
            proof = prove(site, (), _all_of(snapshot.unions))
        if proof.proved:
            continue
        message = (
            f"{site.name}({snapshot.label}) adds up a balance across values of "
            f"{snapshot.time_column}. Keep one {snapshot.time_column}, such as the period's last, "
            "or group by it."
        )
        problem = Problem("fail", "semi_additive", message, site.node)
        if proof.rests_on:
            problem = undecided(site, snapshot.label, proof)
        notes.append(Note(problem, problem, snapshot=snapshot))
    return notes


def _any_of(goals: Sequence[Fact]) -> Callable[[Closure], bool]:
    return lambda closure: any(goal in closure for goal in goals)


def _all_of(goals: Sequence[Fact]) -> Callable[[Closure], bool]:
    return lambda closure: closure.covers(goals)


def _merged(site: Site, source: Source) -> Problem:
    subject = f"{site.name}({source.label})"
    if source.merged == "unless_keyed":
        message = (
            f"{subject} cannot be decided: it follows a de-duplication of rows with no declared "
            "key. A unique test on the de-duplicated columns would decide it."
        )
        return Problem("unknown", "no_key", message, site.node)
    message = (
        f"{subject} follows a de-duplication that merges equal amounts of different rows. {_REPAIR}"
    )
    return Problem("fail", "distinct_repair", message, site.node)


def _declaration(table: Table, closure: Closure) -> str:
    columns = table.columns
    read = [name for name in columns.names if name in columns.seen]
    fixed = [name for name in read if columns[name].variable.same in closure]
    # A column that is merely filtered to one value is unlikely to be part of the key.
    fixed = [name for name in fixed if not columns[name].variable.same.known] or fixed
    ids = ("id", f"{noun_of(table.name).replace(' ', '_')}_id")
    if any(name in ids for name in fixed):
        # Beside the table's own id, what is neither an id nor a date only describes the row.
        fixed = [name for name in fixed if is_identifier(name) or columns[name].variable.temporal]
    if len(fixed) > 1:
        return f"A unique_combination_of_columns test on ({', '.join(fixed)})"
    # A column that is joined on may well be a foreign key, on which a unique test would fail.
    if own := [name for name in (*fixed, *columns.names) if name in ids]:
        return f"A unique test on {own[0]}"
    return "A unique test on its key" + (
        f", or on {fixed[0]} if that never repeats," if fixed else ""
    )


# Find the join or unnest that repeats a row, and a repair for it.


class Culprit(NamedTuple):
    cause: str
    """Completes "is repeated by"."""
    repair: str
    node: exp.Expr | None = None


def blame(rows: Rows, closure: Closure) -> Culprit:
    """`closure` holds what two rows share when they carry one source row."""
    suspects = [
        link
        for link in rows.links
        if (link.left in closure) != (link.right in closure)
        and not any(fact in closure for fact in link.repaired_by)
    ]
    if not suspects:
        return Culprit(
            "a subquery or window that gives the same value to several rows",
            "Aggregate it at its own grain.",
        )
    # A side that has one row anyway says nothing about where the source row is.
    link = min(suspects, key=lambda each: each.left.known or each.right.known)
    tables = link.right_tables if link.left in closure else link.left_tables
    many = [(alias, table) for alias, table in tables if table.rows.same not in closure]
    if not many or many[0][1].is_list:
        return Culprit(
            "an unnest, which gives a row for each element",
            "Test the list with EXISTS or IN, or de-duplicate on the row's key first.",
            link.node,
        )
    joined = {column.table for column in link.node.find_all(exp.Column)}
    alias, table = min(many, key=lambda each: each[0] not in joined)
    return _join(link, alias, table, closure)


def _join(link: Link, alias: str, table: Table, closure: Closure) -> Culprit:
    name = table.name or alias
    if nullable := _nullable_part(table, closure):
        return Culprit(
            f"the join to {name}, whose key does not tell rows apart where {nullable} is NULL, "
            "as it is in the data",
            f"Fill {nullable}, or leave out the rows where it is NULL.",
            link.node,
        )
    keys = ", ".join(_join_columns(link, alias, table, closure))
    several = f"has several rows per {keys}" if keys else "can match several rows"
    repair = f"Filter with EXISTS, or reduce {name} to {keys or 'one row for each match'} first."
    if any(value.variable.edges for value in table.columns.seen.values()):
        repair = (
            "Join to one period, with start <= day and day < end (or no end), "
            "or keep the current rows only."
        )
    return Culprit(f"the join to {name}, which {several}", repair, link.node)


def _nullable_part(table: Table, closure: Closure) -> str | None:
    """The part of a key whose NULLs are all that keeps the key from giving one row."""
    for _, _, relation, columns in table.rows.units:
        if not relation or not columns:
            continue
        for key in relation.keys:
            if key.holds_null and closure.covers(columns[n].variable.same for n in key.columns):
                unfilled = {n: columns[n].variable.filled for n in key.holds_null}
                names = [n for n, fact in unfilled.items() if fact not in closure]
                if names and table.rows.same in Closure((*closure.derived, *unfilled.values())):
                    return f"{relation.name}.{names[0]}"
    return None


def _join_columns(link: Link, alias: str, table: Table, closure: Closure) -> list[str]:
    """The columns of `table` that the query holds equal to another table's."""
    select = link.node.parent_select
    clauses = [link.node.args.get("on"), select and select.args.get("where")]
    names = []
    for equality in (each for clause in clauses if clause for each in clause.find_all(exp.EQ)):
        columns = list(equality.find_all(exp.Column))
        if len({column.table for column in columns}) > 1:
            names += [column.name for column in columns if column.table == alias]
    seen = table.columns.seen
    return [n for n in dict.fromkeys(names) if n in seen and seen[n].variable.same in closure]


# Counts of a parent's children, which can make a join to those children harmless.
#
# A parent with one child is not repeated. Nor is an amount that is divided among the children:
# their shares add up to what one of them would carry alone.


def tally_of_window(partition: Sequence[Variable], label: str, scope: Scope) -> Tally:
    tally = Tally(label, (*one_group(partition), *scope.run), row=scope.rows.same)
    imply((tally.single, *tally.group), scope.rows.same)
    return tally


def tally_of_relation(keys: Sequence[Variable], label: str, inside: Scope) -> Tally | None:
    """For a count of all the rows of one stored relation that have some values."""
    select, rows = inside.select, inside.rows
    if not select or not _reads_one_whole_table(select, inside.analysis.plan):
        return None
    relation, columns = rows.units[0].relation, rows.units[0].columns
    if not relation or not columns:
        return None
    names = {value.variable: name for name, value in columns.seen.items()}
    if not all(key in names for key in keys):
        return None
    values = {names[key]: key for key in keys}
    where = select.args.get("where")
    for part in conjuncts(where.this) if where else ():
        operands = (part.this, part.expression) if isinstance(part, exp.EQ) else ()
        sides = [inside.value(each).variable for each in operands]
        own = [names[each] for each in sides if each in names]
        outer = [each.imported[0] for each in sides if each.imported]
        if len(own) != 1 or len(outer) != 1:
            return None
        values[own[0]] = outer[0]
    if not values:
        return None
    tally = Tally(label, one_group(list(values.values())), relation.id, values)
    inside.analysis.tallies.append(tally)
    return tally


def assume_only_children(scope: Scope) -> None:
    """Where a count is 1, two rows with the values that it was taken for are one row."""
    for tally in scope.analysis.tallies:
        for premises, row in _counted_rows(tally, scope.rows):
            imply((tally.single, *premises), row)


def shared_out(terms: Terms, divisor: exp.Expr, scope: Scope) -> Terms:
    while isinstance(divisor, exp.Paren | exp.Cast | exp.Nullif):
        divisor = divisor.this
    tally = scope.value(divisor).variable.unpadded().tally
    return tuple(t._replace(shares=(*t.shares, tally)) for t in terms) if tally else terms


def _as_if_alone(term: Term, source: Source, rows: Rows) -> Iterator[Fact]:
    """For each way in which `term` divides `source` among some rows: one row carries it all."""
    for tally in term.shares:
        # A group with several parents in it gives a weighted average, and not their total.
        shared = Closure((*tally.group, *term.given))
        if source.label != tally.label and (shared.covers(source.own) or shared.covers(source.row)):
            for premises, row in _counted_rows(tally, rows):
                alone = Fact()
                imply((alone, *premises), row)
                yield alone


def _reads_one_whole_table(select: exp.Select, plan: QueryPlan) -> bool:
    source, group = select.args.get("from_"), select.args.get("group")
    if not source or not isinstance(source.this, exp.Table):
        return False
    clauses = {name for node in (select, source.this) for name, part in node.args.items() if part}
    keys = group.iter_expressions() if group else ()
    return (
        plan.relation_of(source.this) is not None
        and clauses.isdisjoint(("joins", "laterals", "sample", "pivots", "when", "version"))
        and all(isinstance(each, exp.Column) for each in keys)
    )


def _counted_rows(tally: Tally, rows: Rows) -> Iterator[tuple[Facts, Fact]]:
    """Each reading of the counted rows: "both are in one counted group", and "both are one"."""
    if tally.row:
        yield tally.group, tally.row
    for unit in rows.units:
        if not unit.relation or unit.relation.id != tally.relation_id or not unit.columns:
            continue
        premises: list[Fact] = []
        for name, value in tally.values.items():
            own = unit.columns.seen.get(name)
            guard = _where_equal(own.variable, value) if own else None
            if own is None or guard is None:
                break
            premises += (own.variable.same, own.variable.filled)
            premises += (fact for fact in guard if fact not in unit.given)
        else:
            yield tuple(premises), unit.row[0]


def _where_equal(start: Variable, end: Variable) -> Facts | None:
    """What must hold for a chain of equalities to link two variables. None if there is none."""
    end, guard = origin_of(end)
    guards, pending = {start: guard}, [start]
    for variable in pending:
        for other, needed in variable.equals:
            if other not in guards:
                guards[other] = guards[variable] + needed
                pending.append(other)
    return guards.get(end)
