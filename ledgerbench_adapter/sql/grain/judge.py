"""Decide whether one term of an aggregate is safe, and word the problem if it is not."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from sqlglot import exp

from ledgerbench_adapter.english.nouns import noun_of
from ledgerbench_adapter.sql.grain.blame import blame
from ledgerbench_adapter.sql.grain.facts import Closure, Fact, Facts
from ledgerbench_adapter.sql.grain.scope import Doubt, Scope
from ledgerbench_adapter.sql.grain.tables import Table
from ledgerbench_adapter.sql.grain.tallies import as_if_alone
from ledgerbench_adapter.sql.grain.values import Note, Problem, Source, Term
from ledgerbench_adapter.sql.grain.variables import Variable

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
        shares = as_if_alone(term, source, site.scope.rows) if kind != "count" else ()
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
    if len(fixed) > 1:
        return f"A unique_combination_of_columns test on ({', '.join(fixed)})"
    # A column that is joined on may well be a foreign key, on which a unique test would fail.
    noun = noun_of(table.name).replace(" ", "_")
    if own := [name for name in (*fixed, *columns.names) if name in ("id", f"{noun}_id")]:
        return f"A unique test on {own[0]}"
    return "A unique test on its key" + (
        f", or on {fixed[0]} if that never repeats," if fixed else ""
    )
