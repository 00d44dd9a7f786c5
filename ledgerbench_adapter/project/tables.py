"""What a table's rows are, when they happened and what adds up, by its names, types and keys."""

import re
from collections.abc import Iterator
from dataclasses import replace

import inflection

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
    r"|(^|_)(last|latest|recent|next|previous|prev|prior|week|month|quarter|year)(_|$)"
)
_NOT_AN_EVENT = re.compile(r"^first_|due|expir|estimat|expect|schedul|promis|limit|^end|_end")
_PERIODIC = re.compile(r"snapshot|daily|weekly|month|as_of|date_day|(per|each) day")
_ROW_PER_PERIOD = re.compile(
    r"(?:one|each) (?:row|record) [^.]*\b(?:per|each|a given) (day|month)\b"
)
_RUN_TOGETHER = re.compile(r"(?<=[a-z]{3})(qty|quantity|amt|amount)$")
_LINE_WORDS = frozenset(words("line item detail lineitem"))
# Those that a warehouse reads as a column only in quotes.
_RESERVED = frozenset(words("group order user end from to table desc default limit check when"))

_TOTALS = frozenset(stems("total subtotal"))
_QUANTITIES = frozenset(stems("quantity qty"))
_MAIN = frozenset(stems("amount amt total revenue sales"))
_ADDITIVE = frozenset(stems("fee cost tax discount tip fare profit spend charge commission"))
# As the last word: `invoice_net`. "Amount" may also come first: `amount_paid`.
_ALSO_ADDITIVE = frozenset(stems("gross net"))
_BALANCE = re.compile(r"(^|_)(balance|mrr|arr|on_hand|in_stock|headcount)$")
_MOVEMENT = re.compile(r"(^|_)(change|movement|delta|new|churn(ed)?|expansion|contraction)(_|$)")
_FLOWS = frozenset(stems("revenue sales refunds fee tax discount tip profit spend commission"))
_NUMBERS_SOMETHING = re.compile(r"id$|(^|_)(number|num|no|index|year|month|week|day|code)$")
_ONE_ROW = re.compile(
    r"(?:one (?:row|record) per|each (?:row|record) (?:is|represents) (?:an?|one)) ([a-z ]+?)"
    r"(?=\.|$|,? (?:enriched|with) )"
)
_NOT_ADDITIVE = frozenset(
    words(
        "unit per avg average mean median min max rate pct percent ratio lifetime cumulative "
        "running rolling balance ytd mtd previous prior last first list limit id key is has"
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
    is_said = not keyed and _ROW_PER_PERIOD.match(relation.description.lower())
    return bool(is_declared or is_keyed_by_time or is_said or _SUMMARY.search(relation.name))


def in_snake_case(relation: Relation) -> Relation:
    """As if "Loan Date" and "loanDate" were `loan_date`. `quoted_name` keeps the true spelling."""
    names: dict[str, str] = {}
    for column in relation.columns:
        name = re.sub(r"[ _]+", "_", inflection.underscore(column.quoted_name or column.name))
        name = _RUN_TOGETHER.sub(r"_\1", name)
        if not relation.column(name) and name not in names.values():
            names[column.name] = name
    columns = tuple(
        replace(each, name=names[each.name], quoted_name=each.quoted_name or each.name)
        if each.name in names
        else each
        for each in relation.columns
    )
    keys = tuple(
        replace(key, columns=tuple(names.get(name, name) for name in key.columns))
        for key in relation.keys
    )
    return replace(relation, columns=columns, keys=keys) if names else relation


def snapshot_date(relation: Relation) -> Column | None:
    """The date that, with other columns or alone, identifies each row of a periodic table."""
    if relation.history or relation.kind == "snapshot":
        return None
    dates = {
        column
        for key in relation.keys
        for column in map(relation.column, () if key.where else key.columns)
        if column and column.is_temporal
    }
    if not relation.keys and (said := _ROW_PER_PERIOD.match(relation.description.lower())):
        dates = {c for c in relation.columns if c.is_temporal and said[1] in words(c.name)}
    # A ledger is keyed by a time too, but its rows of the last day are not all that there is.
    is_periodic = _PERIODIC.search(f"{relation.name} {relation.description}".lower())
    found = [each for each in dates if is_periodic or _PERIODIC.search(each.name)]
    return found[0] if len(found) == len(dates) == 1 else None


def balances_of(relation: Relation) -> list[Column]:
    """In a periodic table, the columns that are named as a level and not as a movement."""
    return [
        column
        for column in plain_columns(relation)
        for name in [split_unit(column.name)[0]]
        if column.is_numeric and _BALANCE.search(name) and not _MOVEMENT.search(name)
        if _NOT_ADDITIVE.intersection(words(name)) <= {"balance"}
    ]


def flows_of(relation: Relation) -> list[Column]:
    """In a periodic table a bare amount may be a level, so only evident flows are added up."""
    return [
        column
        for column in plain_columns(relation)
        for parts in [words(split_unit(column.name)[0])]
        if column.is_numeric and _NOT_ADDITIVE.isdisjoint(parts) and "recurring" not in parts
        if (_adds_up(column) and _FLOWS.intersection(stems(column.name)))
        or (parts[-1] in ("change", "movement") and _BALANCE.search("_".join(parts[:-1])))
    ]


def figures_of(relation: Relation) -> list[Column]:
    """Every number that someone might total: all but keys, flags and parts of dates."""
    return [
        column
        for column in relation.columns
        if column.is_numeric and not (column.is_flag or column.personal)
        if not (is_identifier(column.name) or _NUMBERS_SOMETHING.search(column.name))
        if column.family != "integer" or _names_amount(column) or _BALANCE.search(column.name)
    ]


def is_lasting(relation: Relation) -> bool:
    """Whether its rows go on existing, as a member does and a payment does not."""
    return relation.name.startswith("dim_") or stem(head(row_noun(relation))) in _LASTING


def row_noun(relation: Relation) -> str:
    """What one row is. The key names it where the table does not: `loans_enriched` holds loans."""
    key = row_key(relation)
    keyed = noun_of(key.name) if key else ""
    # With no key, "Each record represents a loan" tells that `loan_details` holds loans.
    said = None if relation.keys else _ONE_ROW.match(relation.description.lower())
    is_named = said and set(stems(said[1])) <= set(stems(relation.name))
    if said and is_named and relation.column(f"{said[1].replace(' ', '_')}_id"):
        return noun_of(said[1])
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


def is_own_date(relation: Relation, time: Column) -> bool:
    """Whether it is named as the day of the rows themselves, as `loan_date` is for loans."""
    own = {*roots(row_noun(relation)), *roots("created")}
    return event_of(time.name) <= own and (not is_lasting(relation) or "creat" in time.name)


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
    found = [column for column in plain_columns(relation) if _adds_up(column, noun)]
    converted = {split_unit(column.name)[0] for column in found if names_currency(column)}

    def rank(column: Column) -> tuple[bool, bool]:
        parts = set(stems(split_unit(column.name)[0]))
        return not parts <= _MAIN | set(stems(noun)), not names_currency(column)

    return sorted((column for column in found if column.name not in converted), key=rank)


def is_inherited(project: Project, relation: Relation, amount: Column) -> bool:
    """Whether it was joined on from a coarser table, as a loan's fee is to each of its renewals."""
    own = [set(key.columns) for key in relation.keys if not key.where]
    held = {column.name for column in relation.columns}
    if not own and not amount.name.startswith(row_noun(relation).replace(" ", "_")):
        # With no key to go by, `loan_fee` beside `loan_id` is taken to be the loan's.
        owner, _, rest = amount.name.partition("_")
        return bool(rest) and f"{owner}_id" in held and not is_quantity(amount)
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
    name = f"{name} amount" if last in _ALSO_ADDITIVE else name
    is_owned = any(word[:4] == other[:4] for word in name.split() for other in noun.split())
    owner = "" if is_owned else f" on {plural(noun)}"
    if last in _TOTALS:
        return f"sum of {plural(name)}{owner}{suffix}"
    is_charge = last in stems("fee tip fare charge discount")
    return f"total {plural(name) if is_charge else name}{owner}{suffix}"


def _adds_up(column: Column, noun: str = "") -> bool:
    # The amount of a "balance transaction" is no balance.
    own = split_unit(column.name)[0].removeprefix(f"{noun.replace(' ', '_')}_" * (" " in noun))
    return _names_amount(column) and column.is_numeric and _NOT_ADDITIVE.isdisjoint(words(own))


def _names_amount(column: Column) -> bool:
    *before, last = words(split_unit(column.name)[0]) or [""]
    is_named = stem(last) in _MAIN | _ADDITIVE | _ALSO_ADDITIVE | _TOTALS | _QUANTITIES
    return is_named or (before == ["amount"] and (is_participle(last) or last == "due"))
