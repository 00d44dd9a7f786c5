"""The Jinja that an agent writes for the semantic layer. It is parsed, and never rendered."""

import re
from collections.abc import Iterator
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.base import validate
from ledgerbench_adapter.formats.wire import MetricQuery

_OBJECTS = ("Dimension", "TimeDimension", "Entity", "Metric")
_GRAIN_KEYWORDS = ("time_granularity_name", "grain")
_SPELLINGS = {"start_time", "end_time"}


def jdbc_pieces(sql: str) -> list[str | MetricQuery]:
    """SQL as its text, and the `{{ semantic_layer.query(...) }}` calls between."""
    return [each if isinstance(each, str) else _query(each) for each in _pieces(sql)]


def plain_filter(template: str) -> str:
    """A filter whose calls are written afresh from names alone, for MetricFlow to render."""
    pieces = _pieces(template)
    return "".join(e if isinstance(e, str) else f"{{{{ {_printed(e)} }}}}" for e in pieces)


def plain_name(name: str) -> str:
    """`Dimension('a').grain('month')` as `a__month`."""
    if "(" not in name:
        return name.strip().lower()
    pieces = list(_pieces(name if "{{" in name else f"{{{{ {name} }}}}"))
    return "".join(each if isinstance(each, str) else _name(each) for each in pieces).strip()


def _pieces(template: str) -> Iterator[str | nodes.Expr]:
    try:
        body = Environment(autoescape=True).parse(template).body
    except (TemplateSyntaxError, RecursionError) as error:
        raise InputError(f"its braces cannot be read: {error}.") from error
    for output in body:
        if not isinstance(output, nodes.Output) or "{%" in template:
            raise InputError("it may hold no `{% ... %}` statement.")
        yield from (e.data if isinstance(e, nodes.TemplateData) else e for e in output.nodes)


def _query(node: nodes.Expr) -> MetricQuery:
    match node:
        case nodes.Call(node=nodes.Getattr(node=nodes.Name(name="semantic_layer"), attr="query")):
            fields = dict(zip(("metrics", "group_by"), map(_data, node.args), strict=False))
            fields |= {each.key: _data(each.value) for each in node.kwargs}
            if unknown := fields.keys() - MetricQuery.model_fields.keys() - _SPELLINGS:
                raise InputError(f"semantic_layer.query takes no `{min(unknown)}`.")
            return validate(MetricQuery, fields, "semantic_layer.query")
    raise InputError("only `semantic_layer.query(...)` may stand in braces.")


def _data(node: nodes.Expr) -> Any:
    match node:
        case nodes.Const():
            return node.value
        case nodes.List() | nodes.Tuple():
            return [_data(each) for each in node.items]
    return _name(node)


def _name(node: nodes.Expr) -> str:
    """As `MetricQuery` spells it."""
    if isinstance(node, nodes.Neg):
        return f"-{_name(node.node)}"
    if isinstance(node, nodes.Call):
        given = [_data(each) for each in node.args]
        named = {each.key: _data(each.value) for each in node.kwargs}
        match node.node, [*given, *named.values()]:
            case nodes.Getattr(attr="grain", node=inner), [str(grain)]:
                return f"{_name(inner)}__{grain.lower()}"
            case nodes.Getattr(attr="descending", node=inner), flags:
                return f"{'-' if all(flags) else ''}{_name(inner)}"
            case nodes.Name(name=kind), [str(name), *_] if kind in _OBJECTS:
                path = named.pop("entity_path", None) or []
                grains = [*given[1:], *(named.pop(key, None) for key in _GRAIN_KEYWORDS)]
                if len(named) <= (not given) and isinstance(path, list):
                    return "__".join(map(str, filter(None, [*path, name, *grains]))).lower()
    raise InputError(f"only text, numbers, lists and calls of {', '.join(_OBJECTS)} are read.")


def _printed(node: nodes.Expr, is_argument: bool = False) -> str:
    match node:
        case nodes.Const(value=str(word)) if is_argument and re.fullmatch(r"\w+", word):
            return repr(word)
        case nodes.List() if is_argument:
            return f"[{', '.join(_printed(each, True) for each in node.items)}]"
        case nodes.Call(node=nodes.Name(name=function)) if function in _OBJECTS and not is_argument:
            pass
        case nodes.Call(node=nodes.Getattr(attr="grain" | "date_part" as method, node=inner)):
            function = f"{_printed(inner, is_argument)}.{method}"
        case _:
            raise InputError(f"a filter's braces may only call {', '.join(_OBJECTS)} on names.")
    arguments = [_printed(each, True) for each in node.args]
    arguments += [f"{each.key}={_printed(each.value, True)}" for each in node.kwargs]
    return f"{function}({', '.join(arguments)})"
