"""A made-up lending library with every kind of key."""

from dataclasses import replace

from ledgerbench_adapter.project.model import Column, History, Key, Relationship, SemiAdditive
from tests.support import project, relation


def _relation(name, columns, *keys, **fields):
    """A `!` after a column's type means not null. Other parts of keys hold NULL."""
    parts = [part.split(" ") for part in columns.split(", ")]
    typed = [Column(n, kind.rstrip("!"), not_null=kind.endswith("!")) for n, kind in parts]
    built = relation(name, typed, *keys, **fields)
    marked = (
        replace(key, holds_null=tuple(n for n in key.columns if not built.column(n).not_null))
        for key in built.keys
    )
    return replace(built, keys=tuple(marked))


RELATIONS = (
    _relation(
        "members",
        "member_id int!, email text, city text, deposit int, joined_on date",
        "member_id",
        "email",
    ),
    _relation(
        "loans",
        "loan_id int!, member_id int, branch text, fee int, currency text, lent_on date, "
        "lent_at timestamp, labels text",
        "loan_id",
    ),
    _relation(
        "renewals", "renewal_id int!, loan_id int, desk text, charge int, day date", "renewal_id"
    ),
    _relation("fines", "fine_id int, loan_id int, amount int, day date", "fine_id"),
    _relation(
        "lines", "loan_id int!, line int!, book_id int, copies int, price int", "loan_id, line"
    ),
    _relation("books", "book_id int!, title text, cost int", "book_id"),
    _relation("topics", "book_id int!, topic text!", "book_id, topic"),
    _relation("rates", "day date!, currency text!, rate int", "day, currency"),
    _relation(
        "plans",
        "member_id int!, plan text, dues int, starts date!, ends date, is_current boolean",
        Key(("member_id",), "is_current"),
        history=History(("member_id",), "starts", "ends"),
    ),
    _relation(
        "cards",
        "card_id int!, member_id int, state text, is_main boolean, lost_on date, pin int",
        "card_id",
        Key(("member_id",), "state in ('live', 'frozen')"),
        Key(("member_id",), "is_main and lost_on is null"),
        Key(("member_id",), "pin > 100"),
    ),
    _relation(
        "stock",
        "day date!, book_id int!, branch text!, on_shelf int, taken_at timestamp",
        "day, book_id, branch",
        semi_additive=(SemiAdditive(("on_shelf",), "day"),),
    ),
    _relation(
        "wallets",
        "taken_at timestamp, member_id int, balance int",
        semi_additive=(SemiAdditive(("balance",), "taken_at", ("member_id",)),),
    ),
    _relation("accounts", "account_id int!, parent_id int, name text, budget int", "account_id"),
    _relation("entries", "entry_id int!, account_id int, amount int", "entry_id"),
    _relation("calendar", "day date!, period text", "day"),
    _relation("visits", "member_id int, day date, minutes int"),
    _relation("badges", "member_id int!, colour text", Key(("member_id",), broken=True)),
)
_POINTERS = (
    ("loans", "member_id", "members"),
    ("renewals", "loan_id", "loans"),
    ("lines", "loan_id", "loans"),
    ("lines", "book_id", "books"),
)


def library(dialect="duckdb"):
    relationships = tuple(
        Relationship(f"model.test.{child}", column, f"model.test.{parent}", column)
        for child, column, parent in _POINTERS
    )
    return project(*RELATIONS, relationships=relationships, dialect=dialect)
