"""The joins that repeat a table's rows, as far as declared keys prove it."""

from collections.abc import Collection
from functools import lru_cache

from ledgerbench_adapter.project.model import Project, Relation, Relationship


def fan_outs(parent: Relation, project: Project) -> list[Relationship]:
    """One link to each visible table that may hold several rows for a row of `parent`."""
    links = {
        link.child: link
        for link in reversed(_links_by_parent(project).get(parent.id, ()))
        if link.child != parent.id
        and has_key(parent, [link.parent_column])
        and may_repeat(project.relations[link.child], [link.child_column])
    }
    return [] if parent.hidden else sorted(links.values(), key=lambda link: link.child)


def may_repeat(child: Relation, columns: Collection[str]) -> bool:
    """With no key at all, or a broken one, the grain axis could only say `unknown`."""
    is_trusted = has_key(child) and not any(key.broken for key in child.keys)
    return is_trusted and not child.hidden and not has_key(child, columns)


def has_key(relation: Relation, within: Collection[str] | None = None) -> bool:
    return any(
        not (key.where or key.broken) and (within is None or set(key.columns) <= set(within))
        for key in relation.keys
    )


def repeats(parent: Relation, child: Relation) -> str:
    return f"repeats {parent.name} once for each row of {child.name}"


@lru_cache(maxsize=8)
def _links_by_parent(project: Project) -> dict[str, list[Relationship]]:
    links: dict[str, list[Relationship]] = {}
    for link in project.relationships:
        links.setdefault(link.parent, []).append(link)
    return links
