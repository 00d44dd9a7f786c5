"""Semantic layer filters: SQL conditions around calls such as `{{ Dimension('loan__kind') }}`."""

import re
from collections.abc import Callable
from functools import lru_cache

from sqlglot import exp

from ledgerbench_adapter.project.expressions import parse_expression

_CALL = re.compile(r"\{\{.*?\}\}", re.DOTALL)
_MASK = re.compile(r"ledgerbench_call_(\d+)")
_QUOTED = re.compile(r"""["']([^"']*)["']""")
_PATH = re.compile(r"(?:entity_path\s*=\s*)?\[([^\]]*)\]")


@lru_cache(maxsize=4096)
def conjuncts(template: str, dialect: str) -> tuple[str, ...]:
    """Split a filter at its top-level ANDs. One that cannot be parsed stays whole.

    >>> conjuncts("{{ Entity('loan') }} between 1 and 9 and fee > 0", "duckdb")
    ("{{ Entity('loan') }} BETWEEN 1 AND 9", 'fee > 0')
    """
    found = calls(template)
    masked = replace_calls(template, lambda call: f"ledgerbench_call_{found.index(call)}")
    tree = parse_expression(masked, dialect)
    parts = split_and(tree) if tree else []
    if len(parts) < 2:
        return (template.strip(),)
    texts = (part.sql(dialect, comments=False) for part in parts)
    return tuple(_MASK.sub(lambda mask: found[int(mask[1])], text) for text in texts)


def split_and(condition: exp.Expr) -> list[exp.Expr]:
    inner = condition.unnest()
    if isinstance(inner, exp.And):
        return [*split_and(inner.left), *split_and(inner.right)]
    return [condition if isinstance(inner, exp.Query) else inner]


def calls(template: str) -> list[str]:
    return _CALL.findall(template)


def replace_calls(template: str, replacement: Callable[[str], str]) -> str:
    return _CALL.sub(lambda call: replacement(call[0]), template)


def function_of(call: str) -> str:
    """Dimension, TimeDimension, Entity or Metric."""
    return call.strip("{}- \n\t").split("(")[0].strip()


@lru_cache(maxsize=4096)
def name_in(call: str) -> str:
    """The full name of what a call reads, its entity path included.

    >>> name_in("{{ Dimension('branch__city', entity_path=['loan']) }}")
    'loan__branch__city'
    """
    path = _PATH.search(call)
    names = _QUOTED.findall(_PATH.sub("", call))
    prefix = _QUOTED.findall(path[1]) if path and function_of(call) != "Metric" else []
    return "__".join([*prefix, *names[:1]]).lower()


def with_name(call: str, name: str, path: list[str]) -> str:
    """The same call, reading `name` at the end of an entity path."""
    renamed = _QUOTED.sub(lambda _: f"'{name}'", re.sub(rf",\s*{_PATH.pattern}", "", call), count=1)
    return renamed.replace(")", f", entity_path={path!r})", 1) if path else renamed


def words_in(call: str) -> set[str]:
    """Every entity, dimension, grain and metric that a call mentions."""
    return {part for name in _QUOTED.findall(call) for part in name.lower().split("__")}
