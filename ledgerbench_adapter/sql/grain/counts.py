"""Hold a count of rows against what gold counts.

Things are named by stored columns, each followed up its declared relationships, so that gold's
`count(distinct loans.member_id)` and a count of the rows of `members` count the same thing.
"""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.sql.grain.facts import Closure, Fact, Facts, Variable
from ledgerbench_adapter.sql.grain.judge import Site, blame, prove, prove_once, repeated, undecided
from ledgerbench_adapter.sql.grain.values import Identity, Note, Problem, Source, Term, Unit

# Two tables' columns of these names need have nothing to do with each other.
_GENERIC_NAMES = ("", "id", "key", "code", "name")


def check_count(site: Site, term: Term, kind: str, variable: Variable) -> list[Note]:
    """Check a term whose own sources are taken once, where it may yet count the wrong rows."""
    sources = term.sources
    of_rows = term.is_constant or (kind == "sum" and [s.kind for s in sources] == ["count"])
    counted = (site.scope.rows.same,) if term.is_constant else sources[0].own
    read_gold = site.scope.analysis.gold_counts
    if read_gold is None:
        # An average divides by a count of its own.
        if term.is_constant or (kind != "sum" and len(sources) == 1):
            return [Note(counts_rows=kind == "count", counted=_identify(site, counted, term.given))]
        return []
    if not of_rows and kind != "count":
        return []
    gold = read_gold()
    if gold.obscure and of_rows:
        message = (
            f"The SQL counts rows, and gold does not tell which it should count: {gold.obscure}."
        )
        return [Note(Problem("unknown", "not_understood", message, site.node), counts_rows=True)]
    shown = gold.shown or gold.filtering
    if not of_rows:
        # `count(column)` says what it counts, unless the column points at what gold counts.
        named = _identify(site, (variable.same,), (variable.filled,), alone=True)
        shown = tuple(identity for identity in shown if identity in named)
        if not shown:
            return []
    elif not term.is_constant:
        counted = sources[0].row
    problem = _compare(site, term, counted, shown, ())
    filtering = _compare(site, term, counted, gold.filtering, gold.shown) if of_rows else None
    identities = _identify(site, counted, term.given) if shown and not problem else ()
    return [Note(problem, filtering, counts_rows=True, counted=identities)]


def note_distinct(site: Site, variables: Sequence[Variable]) -> Note:
    same, filled = tuple(v.same for v in variables), tuple(v.filled for v in variables)
    only = variables[0] if len(variables) == 1 else None
    return Note(counted=_identify(site, same, filled), distinct_of=only)


def check_distinct_counts(site: Site, term: Term, kind: str) -> list[Note]:
    """The counts of groups add up to the count that gold takes only if a thing has one group."""
    count, read_gold = term.distinct, site.scope.analysis.gold_counts
    # A window's total is the base of a share, and is not offered as the count.
    if not count or kind == "count" or isinstance(site.node.parent, exp.Window):
        return []
    proof = prove(site, (*term.given, *count.thing), lambda closure: count.group in closure)
    if proof.proved:
        return []
    if read_gold is None:
        return [Note(regroups_distinct=True)]
    gold = read_gold()
    if kind != "sum" or gold.regroups_distinct or set(count.identities).isdisjoint(gold.shown):
        return []
    label = term.sources[0].label if term.sources else "..."
    if proof.rests_on:
        return [Note(undecided(site, label, proof))]
    message = (
        f"{site.name}() adds up counts of distinct {label}, and one may be in several of the "
        "groups. Count distinct once, over all the rows."
    )
    return [Note(Problem("fail", "distinct_summed", message, site.node))]


def _compare(
    site: Site, term: Term, counted: Facts, gold: Sequence[Identity], allowed: Sequence[Identity]
) -> Problem | None:
    project = site.scope.analysis.plan.project
    finer = []
    for identity in (*gold, *allowed):
        for same, given in _locate(identity, site.scope.rows.units, project):
            proof = prove_once(site, (*term.given, *same, *given))
            if proof.proved:
                return None
            if identity in gold and Closure((*counted, *given, *site.scope.run)).covers(same):
                finer.append((identity, proof))
    if not finer:
        return _check_pairs(site, term)
    for _, proof in finer:
        if proof.rests_on:
            return undecided(site, "*", proof)
    identity, proof = finer[0]
    relation_id, column = min(identity)
    thing = project.relations[relation_id].name + (f".{column}" if column else "")
    culprit = blame(site.scope.rows, proof.closure)
    because = f", because of {culprit.cause}" if culprit.node else ""
    message = (
        f"{site.name}({'*' if site.name == 'count' else '...'}) counts rows finer than {thing}, "
        f"which the question counts{because}. Count distinct keys of {thing.split('.')[0]}, "
        "or filter with EXISTS."
    )
    return Problem("fail", "count_grain", message, site.node, culprit.node)


def _check_pairs(site: Site, term: Term) -> Problem | None:
    """With no word from gold, a count is safe if its rows are those of any one thing."""
    attempts = []
    for unit in site.scope.rows.units:
        proof = prove_once(site, (*term.given, *unit.row, *unit.given))
        if proof.proved:
            return None
        attempts.append((Source("*", unit.row, unit.row), proof))
    return repeated(site, attempts) if attempts else None


def _identify(site: Site, thing: Facts, given: Facts, alone: bool = False) -> tuple[Identity, ...]:
    """The ways to name a counted thing. `alone` leaves out those that need several columns."""
    project = site.scope.analysis.plan.project
    follows = Closure((*thing, *given))
    found: list[Identity] = []
    parts: set[tuple[str, str]] = set()
    for unit in site.scope.rows.units:
        if not unit.relation or not unit.columns:
            continue
        context = (*site.group, *given, *unit.given)
        if follows.covers(unit.row):
            parts.add((unit.relation.id, ""))
            if Closure((*context, *unit.row)).covers(thing):
                found += _row_identities(unit.relation, project)
            continue
        for name, value in unit.columns.seen.items():
            variable = value.variable
            if _shows_through(variable, follows):
                parts.add(_root(unit.relation.id, name, project))
                if variable.same in follows and Closure(
                    (*context, variable.same, variable.filled)
                ).covers(thing):
                    found.append(frozenset({_root(unit.relation.id, name, project)}))
    if not found and parts and not alone:
        found.append(frozenset(parts))
    return tuple(dict.fromkeys(found))


def _shows_through(variable: Variable, closure: Closure) -> bool:
    """Whether the counted thing fixes a variable, or some function of it such as its month."""
    if variable.same in closure.derived:
        return True
    derived = (*variable.steps.values(), *variable.functions.values())
    return any(each.same in closure.derived for each in derived) or any(
        _shows_through(each, closure) for each in variable.steps.values()
    )


def _row_identities(relation: Relation, project: Project) -> list[Identity]:
    keys = [key.columns for key in relation.keys if not key.where]
    named = [frozenset(_root(relation.id, column, project) for column in key) for key in keys]
    return [frozenset({(relation.id, "")}), *named]


def _locate(
    identity: Identity, units: Sequence[Unit], project: Project
) -> Iterator[tuple[Facts, Facts]]:
    """Each way to say, of this query's rows, "both are about the same counted thing"."""
    everywhere: dict[tuple[str, str], list[tuple[Facts, Facts]]] = {}
    whole = False
    for unit in units:
        places = {part: _places(part, unit, project) for part in identity}
        for part, found in places.items():
            everywhere.setdefault(part, []).extend(found)
        if len(identity) == 1:
            whole = True
            yield from next(iter(places.values()))
        elif all(places.values()) and not any(column == "" for _, column in identity):
            whole = True
            yield _all_of([place for found in places.values() for place in found])
    if not whole and everywhere and all(everywhere.values()):
        yield _all_of([place for found in everywhere.values() for place in found])
    elif len(identity) == 1 and not any(everywhere.values()):
        yield from _descendants(min(identity)[0], units, project)


def _descendants(
    relation_id: str, units: Sequence[Unit], project: Project
) -> Iterator[tuple[Facts, Facts]]:
    """Columns that lead to a relation through others. Rows finer than these are finer than it."""
    below, pending = {relation_id}, [relation_id]
    while pending:
        parent = pending.pop()
        children = {each.child for each in project.relationships if each.parent == parent} - below
        below |= children
        pending += children
    for unit in units:
        for each in project.relationships:
            points = unit.relation and each.child == unit.relation.id and each.parent in below
            if points and unit.columns and (value := unit.columns.get(each.child_column)):
                yield (value.variable.same,), (value.variable.filled, *unit.given)


def _all_of(places: Sequence[tuple[Facts, Facts]]) -> tuple[Facts, Facts]:
    same: list[Fact] = [fact for place in places for fact in place[0]]
    return tuple(same), tuple(fact for place in places for fact in place[1])


def _places(part: tuple[str, str], unit: Unit, project: Project) -> list[tuple[Facts, Facts]]:
    relation, columns = unit.relation, unit.columns
    if not relation or not columns:
        return []
    if part[1] == "":
        return [(unit.row, unit.given)] if relation.id == part[0] else []
    pointing = [r.child_column for r in project.relationships if r.child == relation.id]
    names = [name for name in (part[1], *pointing) if _root(relation.id, name, project) == part]
    if not names and part[1] not in _GENERIC_NAMES:
        names = [part[1]]
    variables = [columns[name].variable for name in dict.fromkeys(names) if name in columns.names]
    return [((each.same,), (each.filled, *unit.given)) for each in variables]


def _root(relation_id: str, column: str, project: Project) -> tuple[str, str]:
    """The column that this one points at, through any chain of relationships."""
    chain = [(relation_id, column)]
    while True:
        parents = (
            (each.parent, each.parent_column)
            for each in project.relationships
            if (each.child, each.child_column) == chain[-1] and each.parent in project.relations
        )
        parent = next(parents, None)
        if parent is None:
            return chain[-1]
        if parent in chain:
            return min(chain[chain.index(parent) :])
        chain.append(parent)
