"""`--hide`: leave tables out of the agent's view, as `meta.ledgerbench.hidden` does."""

from collections.abc import Sequence
from dataclasses import replace

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.project.artifacts import Artifacts
from ledgerbench_adapter.project.model import Project


def with_hidden(project: Project, artifacts: Artifacts, texts: Sequence[str]) -> Project:
    if not texts:
        return project
    from ledgerbench_adapter.suite.selection import Catalog, matches_any, parse_selectors

    tables = Catalog(project, artifacts).tables
    selectors = parse_selectors("--hide", texts, list(tables.values()), traps=())
    named = {key for key, table in tables.items() if matches_any(selectors, [table])}
    if not named:
        raise InputError(f"--hide: '{' '.join(texts)}' matches no table. A comma means both.")
    # A source may describe the very table that a hidden model or seed builds.
    places = {each.sql_name for key, each in project.relations.items() if key in named}
    relations = {
        key: replace(each, hidden=True) if each.sql_name in places else each
        for key, each in project.relations.items()
    }
    project = replace(project, relations=relations)
    if not project.visible:
        raise InputError("--hide leaves the agent no table to see. Hide fewer.")
    return project
