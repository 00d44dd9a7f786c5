"""The tables of a made-up group of businesses: forty for each line of business."""

from dataclasses import dataclass, replace
from itertools import product

_LINES = (
    "bakery bicycle book camera candle carpet ceramic cheese cinema coffee cosmetics dairy fabric "
    "ferry florist furniture garden glass guitar hardware hotel jewellery kayak kitchen laundry "
    "leather lighting luggage marina mattress museum music nursery optics paint perfume pharmacy "
    "piano poster printer seafood shoe spice stationery tea theatre timber toy tyre wine"
)
LINES = _LINES.split()
TABLES_PER_LINE = 40
_TOPICS = "audits batches claims contracts inspections licences pallets permits quotes tasks visits"
_DAY = "date '2023-01-01' + cast(i * 7 % 730 as integer)"


@dataclass(frozen=True)
class Field:
    name: str
    sql: str
    """Its value in row `i`."""
    description: str
    values: tuple[str, ...] = ()
    refers_to: str | None = None


@dataclass(frozen=True)
class Table:
    name: str
    rows: int
    fields: tuple[Field, ...]
    """The first is the key."""
    folder: str = "marts"
    parents: tuple[str, ...] = ()


def tables_of(lines: list[str]) -> list[Table]:
    """Two tables that every line shares take the places of the last two."""
    offices = Table("offices", 6, (_key("office"), _choice("region", "North South West")))
    days = Field("date_day", "date '2022-01-01' + cast(i as integer)", "A calendar day.")
    own = [table for line in lines for table in _line(line)]
    return [offices, Table("time_spine", 1500, (days,), "utilities"), *own[:-2]]


def _line(line: str) -> list[Table]:
    order = _link(f"{line}_order", 400)
    accounts = (
        _link("office", 6),
        _choice("tier", "basic plus premium"),
        Field("is_test", "i % 13 = 0", "Whether staff made it to try something out."),
    )
    orders = (
        _link(f"{line}_account", 40),
        _choice("status", "placed shipped delivered returned cancelled"),
        _choice("channel", "web phone counter"),
        *(_day("ordered_on"), _money("amount"), _money("shipping_fee", 9)),
    )
    items = (order, _choice("size", "small large"), _day("packed_on"), _number("quantity"))
    refunds = (order, _choice("reason", "late damaged unwanted"), _day("refunded_on"))
    marts = [
        _table(line, "accounts", 40, accounts),
        _table(line, "orders", 400, orders),
        _table(line, "items", 900, items),
        _table(line, "refunds", 150, (*refunds, _money("refund_amount", 20))),
    ]
    staged = [replace(each, name=f"stg_{each.name}", folder="staging") for each in marts]
    marts = [replace(each, parents=(f"stg_{each.name}",)) for each in marts]
    others = [
        _other(line, topic, layer) for topic, layer in product(_TOPICS.split(), ("stg", "int", ""))
    ]
    return [*marts, *staged, *others][:TABLES_PER_LINE]


def _other(line: str, topic: str, layer: str) -> Table:
    fields = (
        _link(f"{line}_account", 40),
        _choice("stage", "draft open closed"),
        *(_day("opened_on"), _day("closed_on"), _money("budget"), _number("priority")),
        *(
            _number(f"{kind}_count")
            for kind in ("note", "attachment", "reminder")[: len(topic) - 5]
        ),
    )
    table = _table(line, topic, 20, fields)
    folder, above = {"stg": ("staging", ""), "int": ("intermediate", "stg"), "": ("marts", "int")}[
        layer
    ]
    parents = (f"{above}_{table.name}",) if above else ()
    return replace(table, name=f"{layer}_{table.name}".lstrip("_"), folder=folder, parents=parents)


def _table(line: str, things: str, rows: int, fields: tuple[Field, ...]) -> Table:
    loaded = Field("_loaded_at", "timestamp '2025-01-01'", "When the row reached the warehouse.")
    source = Field("source_system", "'ledger'", "The system that the row was copied from.")
    key = _key(f"{line}_{things.removesuffix('s')}")
    return Table(f"{line}_{things}", rows, (key, *fields, source, loaded))


def _key(thing: str) -> Field:
    return Field(f"{thing}_id", "i", f"Identifies the {thing.replace('_', ' ')}.")


def _link(thing: str, rows: int) -> Field:
    about = f"The {thing.replace('_', ' ')} that it belongs to."
    return Field(f"{thing}_id", f"(i * i + i // 3) % {rows}", about, refers_to=f"{thing}s")


def _choice(name: str, choices: str) -> Field:
    values = tuple(choices.split())
    sql = f"{list(values)}[1 + (i + i // 7) % {len(values)}]"
    return Field(name, sql, f"Its {name}, as last recorded.", values)


def _day(name: str) -> Field:
    return Field(name, _DAY, f"The day on which it was {name.removesuffix('_on')}.")


def _money(name: str, most: int = 300) -> Field:
    sql = f"cast(1 + i * 37 % {most} + i % 100 / 100 as decimal(12, 2))"
    return Field(name, sql, f"The {name.replace('_', ' ')} in US dollars, before tax.")


def _number(name: str) -> Field:
    return Field(name, "cast(1 + i % 4 as integer)", f"The {name.replace('_', ' ')}, from one up.")
