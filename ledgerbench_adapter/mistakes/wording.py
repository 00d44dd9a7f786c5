"""What a dropped filter lets in, in an analytics engineer's words."""

from sqlglot import exp

from ledgerbench_adapter.english.nouns import LAYER_WORDS
from ledgerbench_adapter.english.phrasing import listed
from ledgerbench_adapter.english.words import words

_STATE_WORDS = {"status", "state"}


def lets_in(condition: exp.Expr | None, column: str, table: str) -> str | None:
    """Describe dropping a test of one column, or None where it is not a simple test.

    | Condition on loans    | Says                                         |
    | --------------------- | -------------------------------------------- |
    | `status != 'void'`    | includes void loans                          |
    | `not is_internal`     | includes internal loans                      |
    | `purpose = 'Housing'` | includes loans whose purpose is not 'Housing' |
    """
    test = _simple_test(condition) if condition else None
    if test is None:
        return None
    keeps, values = test
    rows, name = rows_of(table), words(column)
    if isinstance(values, bool):
        return _flag(name, rows, keeps == values)
    if values is None:
        return f"includes {rows} with {'a' if keeps else 'no'} {' '.join(name)}"
    if _STATE_WORDS & set(name) and all(v.replace("_", "").isalpha() for v in values):
        states = [" ".join(words(value)) for value in values]
        if keeps:
            return f"includes {rows} that are not {listed(states, 'or')}"
        return f"includes {listed(states, 'and')} {rows}"
    quoted = listed([f"'{value}'" for value in values], "or")
    return f"includes {rows} whose {' '.join(name)} is {'not ' if keeps else ''}{quoted}"


def rows_of(table: str) -> str:
    """`fct_loan_payments` holds "loan payments"."""
    parts = words(table)
    parts = parts[1:] if len(parts) > 1 and parts[0] in LAYER_WORDS else parts
    name = " ".join(parts)
    return name if name.endswith("s") else f"{name} rows"


def all_of(sayings: list[str]) -> str:
    """ "includes a" and "includes b" make "includes a and b"."""
    verb = "includes "
    if all(each.startswith(verb) for each in sayings):
        return verb + listed([each.removeprefix(verb) for each in sayings], "and")
    return listed(sayings, "and")


def _flag(name: list[str], rows: str, must_hold: bool) -> str:
    quality = " ".join(name[1:])
    if quality and name[0] == "has":
        return f"includes {rows} {'without' if must_hold else 'with'} {quality}"
    if quality and name[0] == "is":
        return (
            f"includes {rows} that are not {quality}" if must_hold else f"includes {quality} {rows}"
        )
    return f"includes {rows} where {'_'.join(name)} is {'false' if must_hold else 'true'}"


def _simple_test(node: exp.Expr) -> tuple[bool, list[str] | bool | None] | None:
    """Whether it keeps or removes the rows that match, and the values that they match."""
    node = node.unnest()
    if isinstance(node, exp.Not):
        inner = _simple_test(node.this)
        return inner and (not inner[0], inner[1])
    if isinstance(node, exp.Column):
        return True, True
    if not isinstance(node, exp.EQ | exp.NEQ | exp.Is | exp.In):
        return None
    values = node.expressions if isinstance(node, exp.In) else [node.expression]
    keeps = not isinstance(node, exp.NEQ) and not node.args.get("negate")
    if not (isinstance(node.this, exp.Column) and values):
        return None
    if isinstance(values[0], exp.Boolean | exp.Null):
        return keeps, values[0].this if isinstance(values[0], exp.Boolean) else None
    if all(isinstance(each, exp.Literal) and each.is_string for each in values):
        return keeps, [each.name for each in values]
    return None
