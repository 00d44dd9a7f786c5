"""The columns that evidently add up, and what their totals are called."""

from collections.abc import Iterator

from ledgerbench_adapter.english.nouns import humanise, plural
from ledgerbench_adapter.english.words import stem, stems, words
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.project.roles import split_unit
from ledgerbench_adapter.project.tables import plain_columns

_TOTALS = frozenset(stems("total subtotal"))
_QUANTITIES = frozenset(stems("quantity qty"))
_MAIN = frozenset(stems("amount amt total revenue sales"))
_ADDITIVE = frozenset(stems("fee cost tax discount tip fare profit spend charge commission"))
_NOT_ADDITIVE = frozenset(
    words(
        "unit per avg average mean median min max rate pct percent ratio lifetime cumulative "
        "running balance ytd mtd previous prior last first list limit id key is has"
    )
)


def amounts_of(relation: Relation, noun: str) -> list[Column]:
    """The main one first. An amount gives way to its converted twin."""
    found = [column for column in plain_columns(relation) if _adds_up(column)]
    converted = {split_unit(column.name)[0] for column in found if names_currency(column)}

    def rank(column: Column) -> tuple[bool, bool]:
        parts = set(stems(split_unit(column.name)[0]))
        return not parts <= _MAIN | set(stems(noun)), not names_currency(column)

    return sorted((column for column in found if column.name not in converted), key=rank)


def is_inherited(project: Project, relation: Relation, amount: Column) -> bool:
    """Whether it was joined on from a coarser table, as a loan's fee is to each of its renewals."""
    own = [set(key.columns) for key in relation.keys if not key.where]
    held = {column.name for column in relation.columns}
    keys = [
        [set(key.columns) for key in each.keys if not key.where and held.issuperset(key.columns)]
        for each in _ancestors(project, relation)
        if each.column(amount.name)
    ]
    is_finer = [not any(a <= b for a in own for b in theirs) for theirs in keys if theirs]
    return bool(own and is_finer) and all(is_finer)


def _ancestors(project: Project, relation: Relation) -> Iterator[Relation]:
    seen, waiting = set(), list(relation.parents)
    while waiting:
        if (parent := project.relations.get(waiting.pop())) and parent.id not in seen:
            seen.add(parent.id)
            waiting += parent.parents
            yield parent


def names_currency(column: Column) -> bool:
    return split_unit(column.name)[1] not in (None, "cents")


def is_quantity(column: Column) -> bool:
    return stem(words(column.name)[-1]) in _QUANTITIES


def total_phrase(column: Column, noun: str, has_currencies: bool) -> str:
    """For a loan: "total loan amount", "total late fees on loans", "sum of loan subtotals"."""
    name, unit = split_unit(column.name)
    # "In USD" could ask for only the rows in that currency.
    link = "converted to" if has_currencies and names_currency(column) else "in"
    suffix = f" {link} {humanise(unit)}" if unit else ""
    name = humanise(name).removeprefix("total ")
    last = stem(name.split()[-1])
    name = name if " " in name else f"{noun} {name}"
    is_owned = any(word[:4] == other[:4] for word in name.split() for other in noun.split())
    owner = "" if is_owned else f" on {plural(noun)}"
    if last in _TOTALS:
        return f"sum of {plural(name)}{owner}{suffix}"
    is_charge = last in stems("fee tip fare charge discount")
    return f"total {plural(name) if is_charge else name}{owner}{suffix}"


def _adds_up(column: Column) -> bool:
    parts = words(split_unit(column.name)[0])
    is_named = stem(parts[-1]) in _MAIN | _ADDITIVE | _TOTALS | _QUANTITIES
    return is_named and column.is_numeric and _NOT_ADDITIVE.isdisjoint(parts)
