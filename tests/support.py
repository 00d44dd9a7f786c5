"""Builders for small in-memory projects and results."""

from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Column, Key, Project, Relation
from ledgerbench_adapter.warehouse.base import to_table


def relation(name, columns, *keys, **fields):
    """relation("loans", "loan_id integer, fee decimal(9,2)", "loan_id"), or with Column objects."""
    if isinstance(columns, str):
        columns = [Column(*part.split(" ", 1)) for part in columns.split(", ")]
    keys = [key if isinstance(key, Key) else Key(tuple(key.split(", "))) for key in keys]
    defaults = {"id": f"model.test.{name}", "identifier": name, "sql_name": f"main.{name}"}
    return Relation(name=name, columns=tuple(columns), keys=tuple(keys), **defaults | fields)


def project(*relations, **fields):
    return Project(name="test", relations={each.id: each for each in relations}, **fields)


def table(columns, *rows) -> Table:
    """table("region, total", ("north", Decimal("1.50"))), typed as a warehouse would type it."""
    return to_table(columns.split(", "), rows, max_rows=len(rows))
