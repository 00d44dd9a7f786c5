"""What a table's rows are, when they happened and what adds up, by its names, types and keys."""

import re
from collections.abc import Iterator

from ledgerbench_adapter.english.nouns import (
    head,
    humanise,
    is_participle,
    is_plural,
    noun_of,
    plural,
)
from ledgerbench_adapter.english.words import roots, stem, stems, words
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.project.roles import event_of, event_words, is_identifier, split_unit

_STAGING_NAME = re.compile(r"(stg|staging|base|int|raw|src|tmp|temp)_|_")
_STAGING_FOLDER = re.compile(r"(^|[/\\])(staging|intermediate|base|raw|utils|utilities)[/\\]")
_SUMMARY = re.compile(
    r"(^|_)(snapshots?|history|daily|weekly|monthly|yearly|summary|agg|rollup|spine|calendar"
    r"|dates?|days|metrics|stats)(_|$)"
)
_LASTING = frozenset(
    stems(
        "customer client user member employee person contact patient student guest driver account "
        "subscriber supplier vendor merchant seller company organization organisation product "
        "store location station host listing"
    )
)
_BEGINNING = re.compile(r"creat|sign(ed)?_?up|join|regist|open|hire|launch|start|^first_")
_BOOKKEEPING = re.compile(
    r"^_|^dbt_|updat|modif|load|sync|ingest|extract|insert|etl|delet|valid_|birth|^dob$"
    r"|(^|_)(last|latest|recent|next|previous|prev|week|month|quarter|year)(_|$)"
)
_NOT_AN_EVENT = re.compile(r"^first_|due|expir|estimat|expect|schedul|promis|limit|^end|_end")
_LINE_WORDS = frozenset(words("line item detail lineitem"))
# Those that a warehouse reads as a column only in quotes.
_RESERVED = frozenset(words("group order user end from to table desc default limit check when"))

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


def is_staging(relation: Relation) -> bool:
    return bool(_STAGING_NAME.match(relation.name) or _STAGING_FOLDER.search(relation.path))


def is_summary(relation: Relation) -> bool:
    """Whether its rows are versions, balances or totals, which nobody counts."""
    keyed = [{*key.columns} for key in relation.keys if not key.where]
    times = {column.name for column in relation.columns if column.is_temporal}
    is_keyed_by_time = bool(keyed) and all(columns & times for columns in keyed)
    is_declared = relation.history or relation.semi_additive or relation.kind == "snapshot"
    return bool(is_declared or is_keyed_by_time or _SUMMARY.search(relation.name))


def is_lasting(relation: Relation) -> bool:
    """Whether its rows go on existing, as a member does and a payment does not."""
    return relation.name.startswith("dim_") or stem(head(row_noun(relation))) in _LASTING


def row_noun(relation: Relation) -> str:
    """What one row is. The key names it where the table does not: `loans_enriched` holds loans."""
    key = row_key(relation)
    keyed = noun_of(key.name) if key else ""
    is_suffixed = not is_plural("".join(words(relation.name)[-1:]))
    if keyed and is_suffixed and set(stems(keyed)) <= set(stems(relation.name)):
        return keyed
    return noun_of(relation.name)


def as_lines(noun: str, relation: Relation) -> str:
    """A row of `sales` is a "sale line" where the table has a `line_number`."""
    own = re.escape(row_noun(relation).replace(" ", "_"))
    line = re.compile(rf"(\w+_)?line_?(number|num|no)|{own}\w*(line|detail|item)_?(id|key)")
    has_lines = any(line.fullmatch(column.name) for column in relation.columns)
    return f"{noun} line" if has_lines and head(noun) not in _LINE_WORDS else noun


def row_key(relation: Relation) -> Column | None:
    """The one column that is declared to identify a row."""
    names = [key.columns[0] for key in relation.keys if len(key.columns) == 1 and not key.where]
    names.sort(key=lambda name: not is_identifier(name))
    return relation.column(names[0]) if names else None


def event_dates(relation: Relation, prefers_timestamps: bool) -> list[Column]:
    """The dates that rows may be counted by, the most evident first.

    A timestamp and its own day are one date.
    """
    own = set(roots(row_noun(relation)))

    def rank(column: Column) -> tuple[bool, bool, bool]:
        is_own = event_of(column.name) <= own
        is_timestamp = column.family != "date"
        return not is_own, not _BEGINNING.search(column.name), is_timestamp != prefers_timestamps

    events: dict[frozenset[str], Column] = {}
    for column in sorted(dates_of(relation), key=rank):
        if is_lasting(relation):
            fits = bool(_BEGINNING.search(column.name))
        else:
            fits = not _NOT_AN_EVENT.search(column.name)
        if fits:
            events.setdefault(event_of(column.name) - own, column)
    return list(events.values())


def dates_of(relation: Relation) -> list[Column]:
    """Less those that only record when a row was loaded or changed."""
    return [
        column
        for column in plain_columns(relation)
        if column.is_temporal and not _BOOKKEEPING.search(column.name)
    ]


def is_only_date(relation: Relation, time: Column) -> bool:
    """Whether "in May" can mean nothing but this column."""
    own = {*roots(row_noun(relation)), *roots("created occurred")}
    is_alone = sum(column.is_temporal for column in relation.columns) == 1
    return is_alone and not is_lasting(relation) and event_of(time.name) <= own


def date_name(relation: Relation, time: Column) -> str:
    """As a person says it: `closed_at` is "the date closed", and `first_loan` "first loan date"."""
    event = event_words(time.name)
    # Its twin may hold the day in another time zone.
    has_twin = sum(event_of(each.name) == event_of(time.name) for each in dates_of(relation)) > 1
    unit = "time" if has_twin and time.family != "date" else "date"
    text = humanise(" ".join(event)) or row_noun(relation)
    return f"the {unit} {text}" if any(map(is_participle, event)) else f"{text} {unit}"


def plain_columns(relation: Relation) -> list[Column]:
    """Those that are not personal, and whose names can stand for dimensions."""
    return [
        column
        for column in relation.columns
        if re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", column.name)
        and column.name not in _RESERVED
        and not column.personal
    ]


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
        for each in ancestors(project, relation)
        if each.column(amount.name)
    ]
    is_finer = [not any(a <= b for a in own for b in theirs) for theirs in keys if theirs]
    return bool(own and is_finer) and all(is_finer)


def ancestors(project: Project, relation: Relation) -> Iterator[Relation]:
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
