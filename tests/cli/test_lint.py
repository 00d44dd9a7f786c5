import json

import pytest

from tests.cli.driving import invoke, run
from tests.dbt_projects import run_dbt

SAFE = "select sum(fare) from rides"
REPEATED = """-- fares; with charges
select
  sum(fare) as fares
from {{ ref('rides') }}
join {{ ref('ride_charges') }} using (ride_id)
"""


def lint_json(*arguments, status, stdin=None):
    result = invoke("lint", "--format", "json", *arguments, status=status, stdin=stdin)
    return json.loads(result.stdout)


def places(records):
    return [(each["file"].replace("\\", "/"), each["line"]) for each in records]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_failure_names_its_lines(project_dir, encoding):
    (project_dir / "q.sql").write_text(f"{SAFE};\n{REPEATED}", encoding, newline="\r\n")
    output = run("lint", "q.sql", status=1)
    assert "q.sql:4: fail [fan_out] sum(rides.fare) is repeated by the join to" in output
    assert "line 6: join" in output
    assert "Checked 2 queries in 1 file: 1 failed, 0 unknown." in output


def test_standard_input_as_json(project_dir):
    report = lint_json("-", status=1, stdin=REPEATED)
    (finding,) = report["findings"]
    assert places([finding]) == [("<stdin>", 3)]
    assert (finding["sql"], finding["join_line"], report["failed"]) == ("sum(fare)", 5, 1)


def test_unknown_fails_only_when_strict(project_dir):
    (project_dir / "q.sql").write_text("select sum(a),\nsum(b) from elsewhere")
    output = run("lint", "q.sql")
    assert "q.sql:1: unknown" in output
    assert "and 1 more for this reason, at line 2" in output
    run("lint", "q.sql", "--strict", status=1)


def test_bad_files_do_not_hide_the_others(project_dir):
    folder = project_dir / "queries"
    (folder / "deep").mkdir(parents=True)
    (folder / "a.sql").write_text("select 1;\nselect a from (")
    (folder / "b.sql").write_text("select *\nfrom {{ ref('ridez') }}")
    (folder / "c.sql").write_text("select\n\n{{ a_macro() }}")
    (folder / "d.sql").write_bytes(b"\x89PNG\0\0")
    (folder / "e.sql").write_text("select * from {{ source('no', 'such') }}")
    (folder / "deep" / "q.SQL").write_text(REPEATED)
    report = lint_json("queries", "missing.sql", status=2)
    lines = {"a": 2, "b": 2, "c": 3, "d": None, "e": 1}
    expected = [(f"queries/{name}.sql", line) for name, line in lines.items()]
    assert places(report["errors"]) == [*expected, ("missing.sql", None)]
    assert "Did you mean 'rides'?" in report["errors"][1]["message"]
    assert places(report["findings"]) == [("queries/deep/q.SQL", 3)]


def test_checking_nothing_is_an_error(project_dir):
    (project_dir / "q.sql").write_text("-- nothing yet")
    assert "no query in q.sql" in run("lint", "q.sql", status=2)
    assert "--models" in run("lint", status=2)


def test_vars_and_braces_in_strings(project_dir):
    (project_dir / "q.sql").write_text(
        "select {{ var('total', 'max') }}" + REPEATED.partition("sum")[2]
    )
    (project_dir / "braces.sql").write_text("select '{{1, 2}}' like '{%'")
    run("lint", "q.sql", "braces.sql")
    run("lint", "q.sql", "--vars", "{total: sum}", status=1)


def test_models_are_placed_in_their_source_where_it_has_the_line(project_dir):
    assert "no findings" in run("lint", "--models")
    (project_dir / "macros").mkdir()
    (project_dir / "macros" / "total.sql").write_text(
        "{% macro total() %}\n1 as one,\navg(fare) as mean\n{% endmacro %}"
    )
    model = project_dir / "models" / "fares.sql"
    model.write_text(
        "{{ config(\n  materialized='view'\n) }}\nselect\n"
        "{% for name in ['fare', 'duration_minutes'] %}\n  sum({{ name }}) as {{ name }}_sum,\n"
        "{% endfor %}\n{{ total() }}\n"
        "from {{ ref('rides') }} join {{ ref('ride_charges') }} using (ride_id)\n"
    )
    run_dbt(project_dir, "compile", "--select", "fares")

    for arguments in (["--models"], ["."], ["models/fares.sql", "--models"]):
        *own, (compiled, line) = places(lint_json(*arguments, status=1)["findings"])
        assert own == [("models/fares.sql", 6)] * 2
        assert compiled == "target/compiled/bikeshare/models/fares.sql"
        assert "avg(fare)" in (project_dir / compiled).read_text().split("\n")[line - 1]

    model.write_text(SAFE)
    assert "no findings" in run("lint", "--models")
