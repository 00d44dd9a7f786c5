"""Which questions are asked: selectors as in dbt, and a balanced sample under a limit.

In a selector a space means either, and a comma means both.
"""

import posixpath
import re
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Literal

from ledgerbench_adapter.errors import InputError, QueryError, did_you_mean
from ledgerbench_adapter.formats.suite import Item, Trap
from ledgerbench_adapter.gold.references import with_tables
from ledgerbench_adapter.project.artifacts import Artifacts, Node, tags_of
from ledgerbench_adapter.project.dimensions import measures_of, relation_of
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.parse import named_tables, parse_statement
from ledgerbench_adapter.suite.choice import Option, ranked, slug
from ledgerbench_adapter.suite.coverage import TRAPS

ANSWERED_TRAPS = tuple(trap for trap in TRAPS if trap not in ("ambiguity", "refusal"))
_METHODS = ("tag", "path", "trap", "metric", "model")
_FOR_DBT = re.compile(r"^(@|\d*\+|state:)|\+\d*$")
_FILE_ENDINGS = (".sql", ".yml", ".yaml", ".csv", ".py")
_IMPLIED_TRAPS: dict[str, Trap] = {"clarify": "ambiguity", "refuse": "refusal"}

GENERATED_ID = re.compile(r"(.*)-[0-9a-f]{10}")
_TABLE_TYPES = ("model", "seed", "snapshot", "source")


@dataclass(frozen=True)
class Resource:
    kind: Literal["metric", "model", "file"]
    """A seed, a snapshot and a source count as models."""
    name: str
    tags: tuple[str, ...] = ()
    path: str = ""
    id: str = ""


@dataclass(frozen=True)
class Criterion:
    method: str
    """One of `_METHODS`, or "" for a bare name."""
    pattern: str
    ids: frozenset[str] | None = None
    """The nodes that it stands for, where dbt resolved it."""

    @property
    def is_a_change(self) -> bool:
        return self.ids is not None and "state:" in self.pattern

    def matches(self, about: Collection[Resource], trap: Trap | None) -> bool:
        if self.ids is not None:
            return any(each.id in self.ids for each in about)
        values = [trap or ""] if self.method == "trap" else _values(self.method, about)
        pattern = self.pattern.lower()
        return any(v == pattern or fnmatchcase(v, pattern) for v in map(str.lower, values) if v)


# All of its criteria must hold.
Selector = tuple[Criterion, ...]


@dataclass(frozen=True)
class Selection:
    select: tuple[Selector, ...] = ()
    exclude: tuple[Selector, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.select or self.exclude)

    @property
    def follows_changes(self) -> bool:
        return any(each.is_a_change for selector in self.select for each in selector)

    def admits(self, about: Collection[Resource], trap: Trap | None) -> bool:
        is_selected = not self.select or matches_any(self.select, about, trap)
        return is_selected and not matches_any(self.exclude, about, trap)

    def wants(self, about: Collection[Resource]) -> bool:
        """Whether it admits any answerable question on these."""
        return any(self.admits(about, trap) for trap in ANSWERED_TRAPS)


class Catalog:
    def __init__(self, project: Project, artifacts: Artifacts) -> None:
        self._project, self._artifacts = project, artifacts
        self._nodes: dict[str, Node] = {
            node_id: node
            for section in ("nodes", "sources", "metrics", "semantic_models")
            for node_id, node in (artifacts.manifest.get(section) or {}).items()
        }
        self.tables = {
            node_id: _resource("model", node)
            for node_id, node in self._nodes.items()
            if node.get("resource_type") in _TABLE_TYPES
        }
        self.metrics = {
            node["name"]: _resource("metric", node)
            for node in self._nodes.values()
            if node.get("resource_type") == "metric"
        }
        for name, metric in project.metrics.items():
            self.metrics.setdefault(name, Resource("metric", name, metric.tags, metric.path))
        self._metrics_by_slug = {slug(name): name for name in self.metrics}

    def of_metric(self, name: str) -> tuple[Resource, ...]:
        """The metric, and then the tables that it measures. Nothing where it is no metric."""
        if name not in self.metrics:
            return ()
        if metric := self._project.metrics.get(name):
            measures = measures_of(self._project, metric)
            relations = filter(None, (relation_of(self._project, each) for each in measures))
            ids = [relation.id for relation in relations]
        else:
            ids = list(self._tables_behind(self.metrics[name].id))
        return self.metrics[name], *(self.tables[each] for each in ids if each in self.tables)

    def of_readings(self, readings: tuple[str, ...]) -> tuple[Resource, ...]:
        return tuple(each for reading in readings for each in self.of_metric(reading))

    def of_table(self, name: str) -> tuple[Resource, ...]:
        return tuple(each for each in self.tables.values() if each.name.lower() == name.lower())

    def of_item(self, item: Item) -> tuple[Resource, ...]:
        if item.expect != "answer" or item.gold is None:
            return self.of_readings(item.readings)
        if item.gold.metric:
            return self.of_metric(item.gold.metric)
        # A stored join question may have a query for gold, and only its id names its metric.
        named = GENERATED_ID.fullmatch(item.id) if item.trap == "grain" else None
        if named and named[1] in self._metrics_by_slug:
            return self.of_metric(self._metrics_by_slug[named[1]])
        return tuple(self._read_by(item.gold.sql or ""))

    def touched_by(self, changed: Collection[str]) -> frozenset[str]:
        """With the tables that join to these: dbt's graph does not know what a question joins."""
        ids = set(changed)
        for each in changed:
            if each.startswith("semantic_model."):
                ids.update(self._tables_behind(each))
        links = self._project.relationships
        while children := {link.child for link in links if link.parent in ids} - ids:
            ids |= children
        return frozenset(ids)

    def _tables_behind(self, node_id: str) -> Iterator[str]:
        for parent in (self._nodes.get(node_id, {}).get("depends_on") or {}).get("nodes") or ():
            yield from (parent,) if parent in self.tables else self._tables_behind(parent)

    def _read_by(self, sql: str) -> Iterator[Resource]:
        try:
            sql = with_tables(sql, self._project, self._artifacts)
            tree = parse_statement(sql, self._project.dialect)
        except (InputError, QueryError):
            # Computing gold says what is wrong with it.
            return
        for table in named_tables(tree):
            found = self._project.find_relation(table.name, table.db, table.catalog)
            yield from (self.tables[found.id],) if found else self.of_table(table.name)


def parse_selectors(
    flag: str,
    texts: Iterable[str],
    known: Sequence[Resource],
    traps: Sequence[Trap] = TRAPS,
    resolve: Callable[[str], frozenset[str]] | None = None,
) -> tuple[Selector, ...]:
    """A selector that matches nothing is an error: a misspelt one would change the exam unseen.

    `resolve` gives the ids for one with a graph operator or `state:`.
    """
    selectors = []
    for text in texts:
        if not text.strip():
            raise InputError(f"{flag} is empty. Give it a name, a tag: or a path:.")
        for word in text.split():
            selector = tuple(_criterion(flag, part, resolve) for part in word.split(","))
            for criterion in selector:
                _require_match(flag, criterion, known, traps)
            selectors.append(selector)
    return tuple(selectors)


def matches_any(
    selectors: Iterable[Selector], about: Collection[Resource], trap: Trap | None = None
) -> bool:
    return any(all(each.matches(about, trap) for each in selector) for selector in selectors)


def trap_of(item: Item) -> Trap | None:
    return item.trap or _IMPLIED_TRAPS.get(item.expect)


def _criterion(flag: str, text: str, resolve: Callable[[str], frozenset[str]] | None) -> Criterion:
    if _FOR_DBT.search(text):
        if resolve is None:
            raise InputError(f"{flag} takes no graph operator or state:. Name the tables instead.")
        # dbt has no `model:`, and takes a bare name for one.
        return Criterion("", text, resolve(re.sub(r"^(@|\d*\+)?model:", r"\1", text)))
    method, colon, pattern = text.partition(":")
    if not colon:
        is_path = "/" in text or "\\" in text or text.endswith(_FILE_ENDINGS)
        method, pattern = "path" if is_path else "", text
    elif method not in _METHODS:
        raise InputError(
            f"{flag}: '{method}:' is not a kind of selector.{did_you_mean(method, _METHODS)} "
            f"Use a name, or one of {', '.join(f'{each}:' for each in _METHODS)}."
        )
    if not pattern:
        raise InputError(f"{flag}: a name is missing in '{text or ','}'. Put no space beside it.")
    if method == "path":
        pattern = posixpath.normpath(pattern.replace("\\", "/"))
    return Criterion(method, pattern)


def _require_match(
    flag: str, criterion: Criterion, known: Sequence[Resource], traps: Sequence[Trap]
) -> None:
    if criterion.is_a_change:
        return
    if criterion.matches(known, None) or any(criterion.matches((), trap) for trap in traps):
        return
    method, pattern = criterion.method, criterion.pattern
    prefix = f"{method}:" if method else ""
    choices = list(traps) if method == "trap" else _values(method, known)
    hint = did_you_mean(pattern, choices).replace(" '", f" '{prefix}", 1)
    if not method and pattern in traps:
        hint = f" Did you mean 'trap:{pattern}'?"
    elif not method and pattern in _values("tag", known):
        hint = f" Did you mean 'tag:{pattern}'?"
    elif method == "trap" and traps:
        hint = hint or f" Use one of: {', '.join(traps)}."
    raise InputError(
        f"{flag}: '{prefix}{pattern}' matches nothing."
        + (hint or " `dbt ls` lists the project's models and metrics.")
    )


def _values(method: str, resources: Iterable[Resource]) -> list[str]:
    """What a pattern is compared with. As in dbt, a bare name may be a folder's."""
    values: list[str] = []
    for each in resources:
        path = PurePosixPath(each.path)
        if method == "tag":
            values += each.tags
        elif method == "path":
            values += map(str, (path, *path.parents))
        elif method == each.kind:
            values.append(each.name)
        elif not method:
            values += (each.name, *path.parent.parts)
    return values


def _resource(kind: Literal["metric", "model"], node: Node) -> Resource:
    path = (node.get("original_file_path") or "").replace("\\", "/")
    return Resource(kind, node["name"], tags_of(node), path, node["unique_id"])


def balanced_sample(
    items: Sequence[Item], limit: int, seed: int, subject: Callable[[Item], str]
) -> tuple[Item, ...]:
    """In the order given. Which are chosen does not depend on that order."""
    salt = f"sample {seed}"
    groups: dict[str | None, dict[str, list[Item]]] = defaultdict(lambda: defaultdict(list))
    for item in ranked(items, salt, lambda item: item.id):
        groups[trap_of(item)][subject(item)].append(item)
    by_trap = (
        in_turn(iter(groups[trap][name]) for name in ranked(groups[trap], f"{salt} {trap}"))
        for trap in ranked(groups, salt)
    )
    critical_first = sorted(in_turn(by_trap), key=lambda item: not item.critical)
    chosen = {item.id for item in critical_first[:limit]}
    return tuple(item for item in items if item.id in chosen)


def in_turn(streams: Iterable[Iterator[Option]]) -> Iterator[Option]:
    """One item from each stream, round after round. No stream is opened before its turn."""
    waiting: deque[Iterator[Option]] = deque()
    unopened = iter(streams)
    while (stream := next(unopened, None) or (waiting.popleft() if waiting else None)) is not None:
        if (item := next(stream, None)) is not None:
            waiting.append(stream)
            yield item
