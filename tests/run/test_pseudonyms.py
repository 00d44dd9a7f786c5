from datetime import date

import pytest

from ledgerbench_adapter.formats.gold import Counterexample, Gold
from ledgerbench_adapter.formats.trace import Execution, Trace
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.project.model import Column
from ledgerbench_adapter.run.pseudonyms import Pseudonyms
from ledgerbench_adapter.run.record import Evidence
from ledgerbench_adapter.sql.personal import personal_outputs
from tests.support import project, relation, table

MARKED = {"name": "varchar", "pay": "integer", "born": "date"}
PROJECT = project(
    relation("staff", [Column("id"), *(Column(*each, personal=True) for each in MARKED.items())]),
    relation("teams", "id integer, name varchar"),
)


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("select id, lower(name) from staff", {1}),
        ("select t.name, s.name as who from staff s join teams t using (id)", {1}),
        ("select count(distinct name), sum(pay) from staff where name like 'A%'", set()),
        ("select string_agg(name order by id), max(pay) from staff", {0, 1}),
        ("with a(x, y) as (select name, id from staff), b as (from a) select y, x from b", {1}),
        ("from (select id, name as n from teams union all select id, name from staff)", {1}),
        ("select id, (select max(name) from staff) from teams", {1}),
        ("select id, part from staff, unnest(split(name, ' ')) as u(part)", {1}),
        ("select id, rank() over (partition by name order by pay) from staff", set()),
        ("select id, s from staff s", {0, 1}),
        ("select a, b from staff s(a, b)", {0, 1}),
        ("with t as (select id, name from staff) select a, b from t u(a, b)", {0, 1}),
        ("select columns('^(id|name)$') from staff", {0, 1}),
    ],
)
def test_cells_are_followed_through_a_query(sql, expected):
    assert personal_outputs(sql, PROJECT, 2) == expected


def test_tool_calls_and_spare_columns_are_masked_and_the_answer_is_not():
    sql = "select name, pay, born from staff order by pay desc limit 1"
    rows = table("name, pay, born", ("Zoë O'Neil", 91250, date(1984, 2, 3)))
    seen = Execution(sql=sql, result=rows)
    gold = Gold(sql="select max(pay) from staff", result=table("pay", (91250,)), roles=("money",))
    reply = Response(action="answer", sql=sql, value={"Zoë O'Neil": 91250})
    trace = Trace(item_id="q", book="open", response=reply, execution=seen, tool_calls=(seen,))

    masked = Pseudonyms(PROJECT, [], {"q": gold}).trace(trace)
    [(who, pay, _)] = masked.execution.result.rows
    assert (pay, masked.response.value) == ("91250", f'{{"{who}": 91250}}')
    assert "Neil" not in masked.model_dump_json() and "1984" not in masked.model_dump_json()
    assert "91250" not in masked.tool_calls[0].model_dump_json()
    assert who not in Pseudonyms(PROJECT, [], {"q": gold}).trace(trace).model_dump_json()


def test_the_rows_that_convict_a_lucky_answer_are_masked_alike_on_both_sides():
    right = table("name", ("Ida Berg",))
    found = table("name, born", ("Ida Berg", date(1984, 2, 3)))
    example = Counterexample(sql="select name, born from staff", where="", result=found, gold=right)
    gold = Gold(
        sql="select name from staff",
        result=table("name", ("Per Holm",)),
        roles=("key",),
        counterexamples=(example,),
    )
    evidence = Evidence(PROJECT, {}, {"q": gold}, ())
    masked = Pseudonyms(PROJECT, [], evidence.gold).evidence(evidence).gold["q"]
    assert not any(each in masked.model_dump_json() for each in ("Berg", "Holm", "1984"))
    [example] = masked.counterexamples
    assert example.result.rows[0][0] == example.gold.rows[0][0] != masked.result.rows[0][0]
