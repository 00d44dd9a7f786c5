"""Whether an agent's SQL even reads the tables that gold measures."""

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.sql.effects import analyse_effects
from ledgerbench_adapter.sql.parse import parse_query


def reads_other_tables(sql: str, gold_sql: str, project: Project) -> bool:
    try:
        read = {relation.id for relation in parse_query(sql, project).relations}
        measures = analyse_effects(gold_sql, project).measures
    except QueryError:
        return False
    measured = {relation for measure in measures for relation in measure.own_relations}
    return bool(measured) and measured.isdisjoint(read)
