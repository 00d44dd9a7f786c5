"""Keys and dependencies, as rules about any two rows of a relation.

A fact says "the two rows agree on this column", "neither has a NULL in it" or "they are one row".
A key is the rule "agree on its columns, none NULL, so one row". An aggregate is safe when "same
group, same source row" leads to "one row".

A fact about one side of an outer join, one branch of a union or the inside of a subquery is read
as "wherever both rows have that part". So rules stay true as the query is built on top of them.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

NULL = "null"
NOW = "(now)"
# Each calendar unit is computed from the next finer one, so that a day determines its month.
FINER = {"day": None, "week": "day", "month": "day", "quarter": "month", "year": "quarter"}
# `a = f(a)` would otherwise pass functions between equal variables for ever.
_MAX_SHARED_DEPTH = 5


class Fact:
    __slots__ = ("known", "rules")

    def __init__(self, known: bool = False) -> None:
        self.known = known
        self.rules: list[tuple[list[Fact], tuple[Fact, ...]]] = []


Facts = tuple[Fact, ...]
ALWAYS = Fact(known=True)


class Closure:
    """Everything that follows from some assumptions, by the rules stated so far."""

    __slots__ = ("derived",)

    def __init__(self, assumed: Iterable[Fact]) -> None:
        self.derived = derived = {fact for fact in assumed if not fact.known}
        pending = list(derived)
        while pending:
            for premises, conclusions in pending.pop().rules:
                for premise in premises:
                    if not premise.known and premise not in derived:
                        break
                else:
                    for fact in conclusions:
                        if not fact.known and fact not in derived:
                            derived.add(fact)
                            pending.append(fact)

    def __contains__(self, fact: Fact) -> bool:
        return fact.known or fact in self.derived

    def covers(self, facts: Iterable[Fact]) -> bool:
        return all(fact in self for fact in facts)


def imply(premises: Iterable[Fact], *conclusions: Fact) -> None:
    """State that the conclusions hold wherever all the premises do."""
    unproved = [premise for premise in premises if not premise.known]
    if unproved:
        rule = (unproved, conclusions)
        for premise in unproved:
            premise.rules.append(rule)
    else:
        for fact in Closure(conclusions).derived:
            fact.known = True


def conjunction(*parts: Fact) -> Fact:
    """A fact that holds exactly where all its parts do."""
    whole = Fact()
    imply(parts, whole)
    imply((whole,), *parts)
    return whole


# Columns and expressions as variables. Equal expressions share one, and so share its facts.


class Step(NamedTuple):
    """A function of one variable that is NULL exactly where its argument is."""

    name: Hashable
    reversible: Fact | None = None
    """Where this holds, equal results come from equal arguments."""
    truncates: str | None = None
    grain: str | None = None
    keeps_order: bool = False
    moves_back: bool = False


class Bound(NamedTuple):
    """`point` is below (or above) some variable, wherever `guard` holds."""

    point: Variable
    strict: bool
    guard: Facts
    via: tuple[Step, ...] = ()


@dataclass(eq=False)
class Periods:
    """Half-open periods that never overlap within an entity."""

    entity: Facts
    row: Fact
    daily: bool
    recorded: bool = False
    """A period is closed once it is over, so only the current one ends in the future."""
    starts: list[Bound] = field(default_factory=list)
    ends: list[Bound] = field(default_factory=list)


@dataclass(frozen=True)
class Edge:
    """Marks a variable as the start or the end of a period."""

    periods: Periods
    is_end: bool
    via: tuple[Step, ...] = ()
    guard: Facts = ()
    moved_back: bool = False


class Condition(NamedTuple):
    """Part of a conditional key's `where`: a variable is among `values`, or is not."""

    values: frozenset[str]
    among: bool
    holds: Fact


class KeyOf(NamedTuple):
    """Marks a variable whose value names one row of a stored relation."""

    key: tuple[str, str]
    """The relation's id, and the column."""
    columns: Callable[[], dict[str, Variable]]
    """What is known of that row's other columns."""
    read: Callable[[str], Variable] | None


@dataclass(eq=False)
class Tally:
    """Marks a variable as the number of rows in a group."""

    label: str
    """That of the count's own source."""
    group: Facts
    relation_id: str = ""
    values: Mapping[str, Variable] = field(default_factory=dict)
    """It counts every row of that relation that has these values in these columns."""
    row: Fact | None = None
    """Or it counts the rows of a window's partition, and this says that two are one."""
    single: Fact = field(default_factory=Fact)
    """The count is at most 1."""


@dataclass(eq=False, slots=True)
class Variable:
    same: Fact = field(default_factory=Fact)
    filled: Fact = field(default_factory=Fact)
    literal: str | None = None
    """A constant's text. That of a computed constant starts with a bracket."""
    temporal: bool = False
    grain: str | None = None
    """The calendar unit at whose start every value lies."""
    boolean: bool = False
    accepted: tuple[str, ...] = ()
    ordinal: bool = False
    """A row number or a rank, so never below 1."""
    always_null: bool = False
    identifying: bool = False
    """Part of its relation's only key."""
    listed: tuple[tuple[frozenset[str], bool, Facts], ...] = ()
    """Constants that it is among, or is not among, and where."""
    key_of: KeyOf | None = None
    tally: Tally | None = None
    equals: tuple[tuple[Variable, Facts], ...] = ()
    """What a condition holds it equal to, and where."""
    snapshot: tuple[str, Fact] | None = None
    """For the time of a snapshot: how often one is taken, and "both rows belong to one"."""
    edges: tuple[Edge, ...] = ()
    conditions: tuple[Condition, ...] = ()
    lower: tuple[Bound, ...] = ()
    upper: tuple[Bound, ...] = ()
    padded: tuple[Variable, Side] | None = None
    """What it was before an outer join could fill it with NULL."""
    imported: tuple[Variable, Fact] | None = None
    """What it is outside a subquery or an outer join's condition, and when facts flow back."""
    made_by: tuple[Step, Variable] | None = None
    depth: int = 0
    peers: tuple[tuple[Variable, Facts], ...] = ()
    steps: dict[Step, Variable] = field(default_factory=dict)
    functions: dict[Hashable, Variable] = field(default_factory=dict)

    def alike(self) -> Variable:
        """A new variable of the same type, about which nothing is known."""
        return Variable(
            temporal=self.temporal, grain=self.grain, boolean=self.boolean, ordinal=self.ordinal
        )

    def unpadded(self) -> Variable:
        variable = self
        while variable.padded:
            variable = variable.padded[0]
        return variable


@dataclass(eq=False)
class Side:
    """The side of an outer join that may be missing."""

    row: Fact
    present: Fact = field(default_factory=Fact)
    agreed: Fact = field(default_factory=Fact)
    """Both rows have this side, or neither does."""
    absent: Fact = field(default_factory=Fact)
    _padded: dict[Variable, Variable] = field(default_factory=dict)

    def __post_init__(self) -> None:
        imply((self.present,), self.agreed)

    def pad(self, inner: Variable) -> Variable:
        """`inner` as it is seen after the join."""
        if inner not in self._padded:
            outer = self._padded[inner] = inner.alike()
            outer.padded, outer.edges = (inner, self), inner.edges
            imply((outer.same,), inner.same)
            imply((outer.filled,), inner.filled, self.present)
            imply((inner.same, self.agreed), outer.same)
            imply((inner.filled, self.present), outer.filled)
            imply((outer.same, inner.filled), self.agreed)
        return self._padded[inner]


def origin_of(variable: Variable) -> tuple[Variable, Facts]:
    """What it is outside any subquery and before any outer join, and when facts flow back."""
    guard: Facts = ()
    while (variable := variable.unpadded()).imported:
        variable, reached = variable.imported
        guard += (reached,)
    return variable, guard


def one_group(keys: Sequence[Variable]) -> Facts:
    """Both rows fall in one group. A unique column that labels the groups is taken to be filled."""
    filled = (each.filled for key in keys if (each := key.unpadded()).key_of)
    return (*(key.same for key in keys), *filled)


def constant(text: str) -> Variable:
    return Variable(same=ALWAYS, literal=text)


def determined_by(*facts: Fact) -> Variable:
    variable = Variable()
    imply(facts, variable.same)
    return variable


def function(name: Hashable, arguments: Sequence[Variable]) -> Variable:
    """The result of a function about which we know only that it is deterministic."""
    key = (name, *(each if each.literal is None else each.literal for each in arguments))
    first = next((each for each in arguments if each.literal is None), None)
    if first is None:
        return constant(str(key))
    if key not in first.functions:
        first.functions[key] = determined_by(*(each.same for each in arguments))
    return first.functions[key]


def coalesce(first: Variable, second: Variable) -> Variable:
    if first.filled.known or first is second:
        return first
    if first.padded and second.padded and first.padded[1] is second.padded[1]:
        return first.padded[1].pad(coalesce(first.padded[0], second.padded[0]))
    result = function("coalesce", (first, second))
    if result is not first and result is not second and result.literal is None:
        result.temporal = first.temporal or second.temporal
        # Whatever stands in for an open end, no later period exists for it to overlap.
        result.edges = tuple(e for e in first.edges if e.is_end or second.literal is not None)
    return result


def truncate(variable: Variable, unit: str) -> Variable:
    return apply(Step(unit, truncates=unit, grain=unit, keeps_order=True), variable)


def is_aligned(variable: Variable, unit: str) -> bool:
    grain = variable.grain
    while grain and grain != unit:
        grain = FINER[grain]
    return grain == unit


def apply(step: Step, argument: Variable) -> Variable:
    if argument.literal is not None:
        return function(step.name, (argument,))
    if argument.padded:
        return argument.padded[1].pad(apply(step, argument.padded[0]))
    if step.truncates:
        if is_aligned(argument, step.truncates):
            return argument
        if finer := FINER[step.truncates]:
            argument = truncate(argument, finer)
    if step not in argument.steps:
        result = argument.steps[step] = _result_of(step, argument)
        for peer, guard in argument.peers:
            _share(step, result, peer, guard)
    return argument.steps[step]


def equate(left: Variable, right: Variable, guard: Facts = ()) -> None:
    """State that two variables are equal, or both NULL, wherever `guard` holds."""
    if left is right or (right, guard) in left.peers:
        return
    imply((*guard, left.same), right.same)
    imply((*guard, right.same), left.same)
    if left.temporal and right.temporal:
        # Equal dates have equal months.
        left.peers += ((right, guard),)
        right.peers += ((left, guard),)
        for one, other in ((left, right), (right, left)):
            for step, result in list(one.steps.items()):
                _share(step, result, other, guard)


def _share(step: Step, result: Variable, peer: Variable, guard: Facts) -> None:
    # Shifts are left out: a chain of joins on `day + 1` would multiply them.
    shifts = step.keeps_order and not step.truncates
    if not shifts and max(result.depth, peer.depth) <= _MAX_SHARED_DEPTH:
        equate(result, apply(step, peer), guard)


def _result_of(step: Step, argument: Variable) -> Variable:
    result = determined_by(argument.same)
    result.temporal, result.grain = argument.temporal or bool(step.grain), step.grain
    result.made_by, result.depth = (step, argument), argument.depth + 1
    imply((result.filled,), argument.filled)
    imply((argument.filled,), result.filled)
    if step.reversible:
        imply((result.same, step.reversible), argument.same)
    if step.keeps_order:
        result.edges = tuple(
            replace(edge, moved_back=True)
            if step.moves_back and edge.is_end
            else replace(edge, via=(*edge.via, step), moved_back=False)
            for edge in argument.edges
        )
    return result
