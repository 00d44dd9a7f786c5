"""A model's constraints, whether they stand on the model or on its columns."""

from dataclasses import dataclass

from ledgerbench_adapter.project.artifacts import Node


@dataclass(frozen=True)
class Constraint:
    type: str
    columns: list[str]
    """As they are written."""
    to: str = ""
    """A foreign key's parent: a `ref()` until the model is compiled, and a table's name after."""
    to_columns: tuple[str, ...] = ()


def read_constraints(node: Node) -> list[Constraint]:
    found = [
        _constraint(raw, raw["columns"])
        for raw in node.get("constraints") or ()
        if raw.get("columns")
    ]
    # Several columns that are each marked as the primary key form one key together.
    primary: list[str] = []
    for name, column in (node.get("columns") or {}).items():
        for raw in column.get("constraints") or ():
            if raw.get("type") == "primary_key":
                primary.append(name)
            else:
                found.append(_constraint(raw, [name]))
    return [*found, Constraint("primary_key", primary)] if primary else found


def _constraint(raw: Node, columns: list[str]) -> Constraint:
    to_columns = tuple(raw.get("to_columns") or ())
    return Constraint(raw.get("type") or "", columns, str(raw.get("to") or ""), to_columns)
