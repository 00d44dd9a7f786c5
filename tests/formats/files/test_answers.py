import pytest

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files import read_answers
from tests.formats.files.saving import answers_in, save, save_workbook


def values(path):
    return [each.value for each in answers_in(path).values()]


def table(tmp_path, delimiter, *cells):
    rows = (f'{n}{delimiter}"{cell}"\n' for n, cell in enumerate(cells))
    return save(tmp_path / "a.csv", f"Item ID{delimiter}Answer\n{''.join(rows)}")


@pytest.mark.parametrize(
    ("delimiter", "cells", "expected"),
    [
        (",", ["12.50", "1.234", "NULL"], None),
        (",", ["1,234", "12.5"], None),
        (",", ["$1,234"], None),
        (",", ["1,234 orders"], None),
        (";", ["1,234", "1,234,567"], None),
        (";", ["1,234"], ["1.234"]),
        (";", ["1.234 €"], ["1234 €"]),
        (";", ["1.234", "12,50", "4,2 %"], ["1234", "12.50", "4.2 %"]),
        ("\t", ["(1\u00a0234,50)", "1,234"], ["(1234.50)", "1.234"]),
        (",", ["1,234E+03"], ["1.234E+03"]),
    ],
)
def test_the_whole_table_decides_the_decimal_mark(tmp_path, delimiter, cells, expected):
    assert values(table(tmp_path, delimiter, *cells)) == (expected or cells)


@pytest.mark.parametrize(
    ("delimiter", "cells"), [(",", ["1,234"]), (";", ["1.234"]), (",", ["1,234", "1,5", "1.5"])]
)
def test_a_number_with_no_clue_is_refused(tmp_path, delimiter, cells):
    with pytest.raises(InputError, match=r"a\.csv, line 2: `value` .* ambiguous"):
        values(table(tmp_path, delimiter, *cells))


def test_json_and_yaml_keep_the_wording(tmp_path):
    lines = '{"item_id": 1, "value": "1,234"}\n{"item_id": "007", "value": 12.50}'
    entries = "- item_id: 1\n  value: 1,234\n- item_id: 007\n  value: 12.50"
    from_json = answers_in(save(tmp_path / "a.jsonl", lines))
    assert {key: each.value for key, each in from_json.items()} == {"1": "1,234", "007": "12.50"}
    assert answers_in(save(tmp_path / "a.yml", entries)) == from_json


def test_a_workbook_keeps_the_digits_stored_and_shown(tmp_path):
    cells = [12.5, 1234.5678, 0.042, 0.1 + 0.2, 1.234, "7,5", 0.01234]
    formats = {"B2": "0.00", "B3": "#,##0.00", "B4": "0.00%", "B8": "0%"}
    path = save_workbook(tmp_path / "a.xlsx", [["id", "value"], *enumerate(cells)], formats)
    assert values(path) == ["12.50", "1234.5678", "4.20%", "0.3", "1.234", "7.5", "1.234%"]


@pytest.mark.parametrize(("cell", "message"), [("=1+1", "no result"), ("#DIV/0!", "error")])
def test_a_cell_with_no_result_is_refused(tmp_path, cell, message):
    path = save_workbook(tmp_path / "a.xlsx", [["id", "sql", "value"], [1, "select 1", cell]])
    with pytest.raises(InputError, match=f"row 2: `value` .*{message}"):
        values(path)


def test_an_evident_action_and_a_row_left_empty(tmp_path):
    text = "id,sql,clarifying question,refusal reason\n1,select 1;,,\n2,,Which?,\n3,,,No.\n4,,,\n"
    answers = answers_in(save(tmp_path / "a.csv", text))
    actions = {key: each.action for key, each in answers.items()}
    assert actions == {"1": "answer", "2": "clarify", "3": "refuse"}
    assert answers["1"].sql == "select 1"


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("- It's net.\n- In March | Paid only", ("It's net.", "In March", "Paid only")),
        ("Net of refunds; Paid only", ("Net of refunds", "Paid only")),
        ("Refunds are out; so are fees.", None),
        ("Status is 'a|b' (x; Y).", None),
    ],
)
def test_assumptions(tmp_path, cell, expected):
    path = save(tmp_path / "a.csv", f'id,value,assumptions\n1,2,"{cell}"')
    assert answers_in(path)["1"].assumptions == (expected or (cell,))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,value,asumptions\n1,2,x", "line 1: .* Did you mean 'assumptions'"),
        ('{"item_id": 1, "sql": "x", "valeu": 2}', "line 1: .* Did you mean 'value'"),
        ("id,sql,Answer (thousands)\n1,x,2", "line 1: .* Did you mean 'value'"),
        ("id,value\n1,2\0", "line 2: this is not text"),
        ('{"id": 1, "value": 2,}', "line 1: .* no comma before"),
        ('{"id": 1, "value": 2}\n// later', "line 2: .* no comments"),
        ("- id:\xa01\n  value: 2", "line 2: .* no-break space"),
        ("- id: 1\n\tvalue: 2", "line 2: .* no tab"),
        ("- id: 1\n  value: 2\n---\n- id: 2", "line 3: .* another document"),
        ("id,value\n1,1,234", "line 2: this row has 3 cells"),
        ("id,value,sql\n1,1,234,", "line 2: this row has 4 cells"),
        ("id,value,refusal_reason\n1,2,No", "line 2: `action` is missing"),
        ("id,value\n1,2\n1.0,2", "line 3: this is a duplicate"),
        ("id,value\n1,2\nTotal,2", "line 3: the suite has no item 'Total'"),
    ],
)
def test_broken_answers(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_answers(save(tmp_path / "a.txt", text), ["1"])


def test_pasted_text_is_tidied_but_a_quoted_value_is_not(tmp_path):
    text = "id,sql,assumptions\n1,select\xa0'a\xa0b',Cafe\u0301\xa0only"
    reply = answers_in(save(tmp_path / "a.csv", text))["1"]
    assert (reply.sql, reply.assumptions) == ("select 'a\xa0b'", ("Café only",))


def test_nan_is_an_empty_field_but_still_a_stated_value(tmp_path):
    reply = answers_in(save(tmp_path / "a.jsonl", '{"id": 1, "sql": NaN, "value": NaN}'))["1"]
    assert (reply.sql, reply.value) == (None, "nan")


@pytest.mark.parametrize("sql", [r"```sql\r\nselect 1;\r\n```", r"~~~\nselect 1\n~~~;"])
def test_a_fence_is_dropped_whatever_its_line_endings(tmp_path, sql):
    path = save(tmp_path / "a.jsonl", f'{{"id": 1, "sql": "{sql}"}}')
    assert answers_in(path)["1"].sql == "select 1"


def test_one_column_may_hold_every_kind_of_reply(tmp_path):
    text = "id,action,Answer (USD)\n1,,12\n2,,select 1;\n3,Clarify,Net?\n4,Refuse,No data\n"
    replies = answers_in(save(tmp_path / "a.csv", text))
    assert (replies["1"].value, replies["2"].value, replies["2"].sql) == ("12", None, "select 1")
    assert (replies["3"].clarifying_question, replies["4"].refusal_reason) == ("Net?", "No data")


def test_a_query_column_counts_only_where_it_holds_sql(tmp_path):
    replies = answers_in(save(tmp_path / "a.csv", "id,query,value\n1,select 1,1\n2,How many?,2"))
    assert [each.sql for each in replies.values()] == ["select 1", None]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "cells", [["5 €", "Café"], ["€5", "€6"], ["“a”–±½ ÀÉÎõü"], ["# coding: utf_7"]]
)
def test_a_short_file_is_not_taken_for_another_encoding(tmp_path, cells, encoding):
    text = "id;value\n" + "\n".join(f"{n};{cell}" for n, cell in enumerate(cells))
    assert values(save(tmp_path / "a.csv", text, encoding)) == cells


@pytest.mark.parametrize(
    "header", ["Final Answer,SQL Used", "AI answer,Predicted SQL", "Agent's Answer,Generated Query"]
)
def test_columns_that_can_only_be_the_agents_are_read(tmp_path, caplog, header):
    reply = answers_in(save(tmp_path / "a.csv", f"ID,{header}\n1,5,select 6\n"))["1"]
    assert (reply.value, reply.sql, caplog.messages) == ("5", "select 6", [])


@pytest.mark.parametrize("header", ["Final Answer,Answer", "Value,AI Answer", "SQL,Generated SQL"])
def test_two_columns_that_could_be_the_agents_must_agree(tmp_path, header):
    assert len(answers_in(save(tmp_path / "a.csv", f"ID,{header}\n1,5,5\n"))) == 1
    with pytest.raises(InputError, match=r"line 3: .* differ, and either could be meant"):
        answers_in(save(tmp_path / "a.csv", f"ID,{header}\n1,5,5\n2,5,6\n"))


@pytest.mark.parametrize(
    ("queries", "are_sql"),
    [
        (["from nope select count(*)"], True),
        (["Here it is: SELECT 1"], True),
        (["select 1", "selec 2"], True),
        (["How many orders?"], False),
    ],
)
def test_a_query_that_would_not_run_is_still_the_sql(tmp_path, queries, are_sql):
    rows = "".join(f"{number},5,{query}\n" for number, query in enumerate(queries))
    replies = answers_in(save(tmp_path / "a.csv", f"ID,Answer,Query\n{rows}")).values()
    assert [each.sql for each in replies] == (queries if are_sql else [None])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "ID,SQL,Result,Notes\n1,select 1,5,x\n2,select 2,6,y\n"),
        ("a.jsonl", '{"id": 1, "sql": "select 1", "Result": 5, "notes": "x"}'),
    ],
)
def test_names_that_are_not_read_are_listed_once(tmp_path, caplog, name, text):
    read_answers(save(tmp_path / name, text), {"1", "2"})
    (message,) = caplog.messages
    assert f"{name}: not read: 'Result'. " in message


@pytest.mark.parametrize("reply", ["Gross or net?", "I cannot tell. NPS is not collected."])
def test_a_question_or_refusal_with_no_action_is_not_taken_for_a_number(tmp_path, reply):
    with pytest.raises(InputError, match=r"line 2: `action` is missing"):
        values(table(tmp_path, ",", reply))


@pytest.mark.parametrize(
    ("reference", "prediction"),
    [
        ("Answer", "Response"),
        ("answer", "actual_output"),
        ("answer", "prediction"),
        ("value", "model_answer"),
        ("sql", "generated_sql"),
        ("SQL", "sql_pred"),
        ("query", "predicted"),
    ],
)
def test_a_reference_beside_a_prediction_is_refused(tmp_path, reference, prediction):
    sheet = save(tmp_path / "a.csv", f"id,{reference},{prediction}\n1,5,6\n")
    line = save(tmp_path / "a.jsonl", f'{{"id": 1, "{reference}": "5", "{prediction}": "6"}}')
    for path in (sheet, line):
        with pytest.raises(InputError, match=f"`{reference}` and `{prediction}` .* rename"):
            answers_in(path)
