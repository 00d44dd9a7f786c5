"""`ref()` and `source()` in gold's SQL, by which it follows the target."""

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import REF_CALL
from ledgerbench_adapter.project.artifacts import Artifacts
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.project.templates import render
from ledgerbench_adapter.sql.parse import named_tables, parse_statement


def with_tables(sql: str, project: Project, artifacts: Artifacts) -> str:
    """Only the calls are rendered: other braces may be the SQL's own, as in an array."""
    rendered = REF_CALL.sub(lambda call: render(call[0], artifacts, {}), sql)
    for table in named_tables(parse_statement(rendered, project.dialect)):
        if not table.db or project.find_relation(table.name, table.db, table.catalog):
            continue
        namesakes = (
            r for r in project.relations.values() if r.identifier.lower() == table.name.lower()
        )
        if own := next(namesakes, None):
            written = ".".join(part.name for part in table.parts)
            raise InputError(
                f"it reads {written}, but on this target {own.name} is {own.sql_name}. Write "
                f"{reference_to(own, project)} in its place, or generate the suite again. If "
                "another table is meant, declare it as a source."
            )
    return rendered


def reference_to(relation: Relation, project: Project) -> str:
    """The call that names a relation on every target."""
    _, package, *names = relation.id.split(".", 3)
    if relation.kind == "source":
        return f"{{{{ source({', '.join(map(repr, names))}) }}}}"
    arguments = [repr(package)] if package != project.name else []
    arguments += [repr(names[0]), *(f"v={version[1:]!r}" for version in names[1:])]
    return f"{{{{ ref({', '.join(arguments)}) }}}}"
