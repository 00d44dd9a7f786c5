from dataclasses import replace

from sqlglot import exp

from ledgerbench_adapter import limits
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.sql.parse import parse_query
from ledgerbench_adapter.sql.recent import per_query


def test_queries_are_forgotten_once_there_is_too_much_text(monkeypatch):
    monkeypatch.setattr(limits, "REMEMBERED_SQL_CHARACTERS", 25_000)
    # So long that whatever was known before is forgotten, and then this is too.
    per_query(exp.var)("x" * 30_000)
    worked = []

    @per_query
    def first_letter(sql):
        worked.append(sql[0])
        return exp.var(sql[0])

    assert "".join(first_letter(each * 10_000).name for each in "ababcca") == "ababcca"
    assert "".join(worked) == "abca"


def test_a_query_is_qualified_again_only_where_its_tables_differ():
    loans = Relation("loans", "loans", "loans", columns=(Column("fee"),))
    project = Project("library", relations={"loans": loans})

    def plan_with(**changes):
        changed = replace(project, relations={"loans": replace(loans, **changes)})
        return parse_query("select * from loans", changed)

    plain, described = plan_with(), plan_with(description="One row per loan.")
    assert described.tree is plain.tree
    assert described.relations[0].description == "One row per loan."
    assert plan_with(columns=(Column("fine"),)).tree.named_selects == ["fine"]
