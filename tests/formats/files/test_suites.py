import json
from datetime import date, datetime

import pytest
import yaml

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files import read_questions, read_suite, write_suite
from ledgerbench_adapter.formats.suite import Item
from tests.formats.files.saving import items_in, save, save_workbook

GOLD = {"metric": "fees", "start": "2025-03-04", "end": "2025-03-31", "group_by": ["a", "b"]}
RECORDS = [
    {"id": "1", "question": "Café fees?", "expect": "answer", "gold": GOLD, "tolerance": 0.005},
    {"id": "2", "question": "How many?", "expect": "answer", "gold": {"sql": "select 1, 2"}},
    {"id": "3", "question": "Fees?", "expect": "clarify", "term": "fee", "readings": ["x y", "z"]},
]
ITEMS = tuple(map(Item.model_validate, RECORDS))
LINES = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in RECORDS)
EUROPEAN = """sep=;
Our questions, March;;

Item ID; Question ;Expect;Gold Metric;Start;End;Group by;gold_sql;Tolerance;Term;Readings;Owner
1;"Café fees?" ;Answer;fees;04/03/2025;31/03/2025;a|b;;0,5 %;;;Finance
;;;;;;;;;;;
2;How many?;ANSWER;;;;;"```sql
select 1, 2;
```";;;;
3;Fees?;clarify;fees;;;;;;fee;"x y
z";
""".replace("\n", "\r\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.jsonl", LINES.replace("\n", "\r\n\r\n")),
        ("s.jsonl", f"```json\n{LINES}```\n"),
        ("s.jsonl", json.dumps(RECORDS)),
        ("s.json", json.dumps({"id": "ours", "items": RECORDS}, indent=2)),
        ("s.yml", yaml.safe_dump(RECORDS, allow_unicode=True).replace("'", "")),
        ("s.txt", yaml.safe_dump({"questions": RECORDS})),
        ("my suite é.CSV", EUROPEAN),
    ],
)
def test_every_form_gives_the_same_items(tmp_path, name, text, encoding):
    assert items_in(save(tmp_path / name, text, encoding)) == ITEMS


def test_a_workbook(tmp_path):
    rows = [
        ["Our questions"],
        [],
        ["ID", "Question", "Expect", "gold", "metric", "start", "end", "group_by", "tolerance"],
        [1.0, "Café fees?", "Answer", None, "fees", datetime(2025, 3, 4), 45747, "a, b", 0.005],
        [2, "How many?", None, '{"sql": "select 1, 2"}'],
    ]
    path = save_workbook(tmp_path / "s.xlsx", rows, {"I4": "0.0%"}, merged=["C4:C5"])
    assert items_in(path) == ITEMS[:2]
    assert read_suite(path).places["2"].endswith("sheet 'Sheet', row 5")


def gold_of(tmp_path, column, cell):
    text = f'id,question,expect,metric,{column}\n1,Q?,answer,fees,"{cell}"\n'
    return items_in(save(tmp_path / "s.csv", text))[0].gold


@pytest.mark.parametrize(
    "cell",
    [
        "2025/3/14",
        "14/03/2025",
        "3/14/25",
        "14.03.2025",
        "14-Mar-25",
        "March 14th, 2025",
        "20250314",
        "45730",
        "2025-03-14 00:00:00",
        "Friday, 14 March 2025",
    ],
)
def test_dates(tmp_path, cell):
    assert gold_of(tmp_path, "start", cell).start == date(2025, 3, 14)


@pytest.mark.parametrize(
    ("cell", "filters"),
    [
        ("a = 1 | b = 2; c > 3\nd is null", ("a = 1", "b = 2", "c > 3", "d is null")),
        ("['a = 1', 'b = 2']", ("a = 1", "b = 2")),
        ("a = 'x;y|z'", None),
        ("a || b = 'c'", None),
        ("a = 1\nor b = 2", None),
        ("a = 1 or\nb = 2", None),
        ("a in (1,\n2)", None),
        ("{{ Dimension('a') | lower }} = 1", None),
    ],
)
def test_filters_are_never_cut_in_two(tmp_path, cell, filters):
    assert gold_of(tmp_path, "where", cell).where == (filters or (cell,))


HEADER = "id,question,expect,metric,start,end\n"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("s.csv", HEADER + "1,Q,answer,m,03/04/2025,\n", "line 2: `start` .* ambiguous"),
        (
            "s.csv",
            HEADER + "1,Q,answer,m,1/13/2025,13/1/2025\n2,Q,answer,m,3/4/2025,\n",
            "line 3: .* ambiguous",
        ),
        ("s.csv", HEADER + "1,Q,answer,m,2025-02-30,\n", "line 2: .* not a day"),
        ("s.csv", HEADER + "1,Q,answer,m,March 2025,\n", "line 2: .* not a calendar day"),
        ("s.csv", HEADER + "1,Q,answer,m,,\n2,Q,answer,m", "line 3: .* cut short"),
        ("s.csv", HEADER + '1,"Q\nQ",answer,m,,\n2,"Q', "line 4: a quote is not closed"),
        ("s.csv", HEADER + "1,Q,answer,m,,\n1,Q,answer,m,,\n", "line 3: .* duplicate"),
        ("s.csv", "id,question,expect,gold\n1,Q,answer,12.5\n", "line 2: .* never a stored"),
        ("s.csv", "id,question,Gold Metirc\n", "line 1: .* Did you mean 'gold.metric'"),
        ("s.csv", "id,question,End (exclusive)\n", "line 1: .* Did you mean 'gold.end'"),
        ("s.csv", "id,question,Question\n", "both give `question`"),
        ("s.csv", "1,Q,answer\n", "no header"),
        ("s.jsonl", LINES.replace("tolerance", "tolerence"), "line 1: .* mean 'tolerance'"),
        ("s.jsonl", LINES.replace('"tolerance"', '"where"'), "line 1: `where` stands beside"),
        ("s.jsonl", LINES.replace('2"}}', '2"}'), "line 2: .* cut short"),
        ("s.jsonl", LINES.replace('{"sql": "select 1, 2"}}', ""), "line 2: .* cut short"),
        ("s.jsonl", LINES.replace('"z"]}', ""), "line 3: .* cut short"),
        ("s.jsonl", LINES.replace('"term"', '"id"'), "line 3: the key 'id' is given twice"),
        ("s.json", '{"items": [\n\n{"id": 1}]}', "line 3: `question` is missing"),
        ("s.yml", "# Ours\n- id: 1\n", "line 2: `question` is missing"),
        ("s.xls", b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        ("s.xlsx", b"PK\x03\x04", "is damaged"),
    ],
)
def test_what_is_ambiguous_or_broken_is_refused(tmp_path, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_suite(save(tmp_path / name, text))


@pytest.mark.parametrize("suffix", ["jsonl", "json", "yaml", "csv", "tsv", "xlsx", "txt"])
def test_a_written_suite_reads_back(tmp_path, suffix):
    recipe = {"metric": "m", "where": ["a = 'x;y' | 1", "b\n= 2"], "group_by": ["a"], "top": 3}
    odd = Item(id="007", question='=1+1 "no"\n;', expect="clarify", term="no", follow_up=recipe)
    path = tmp_path / f"s.{suffix}"
    write_suite(path, [*ITEMS, odd])
    assert items_in(path) == (*ITEMS, odd)
    assert suffix != "csv" or "'=1+1" in path.read_text("utf-8")


def test_a_format_that_would_change_the_text_is_not_written(tmp_path):
    with pytest.raises(InputError, match=r"Write it as \.jsonl"):
        write_suite(tmp_path / "s.xlsx", [ITEMS[0].model_copy(update={"question": "a\x01b"})])
    assert not list(tmp_path.iterdir())


def test_a_header_may_say_how_its_cells_are_written(tmp_path):
    header = "id;question;expect;metric;Start (DD/MM/YYYY);Date End (inclusive);Tolerance (%)\n"
    (item,) = items_in(save(tmp_path / "s.csv", header + "1;Q;answer;m;01/03/2025;31/03/2025;0,5"))
    assert (str(item.gold.start), str(item.gold.end)) == ("2025-03-01", "2025-03-31")
    assert item.tolerance == 0.005


@pytest.mark.parametrize(
    ("column", "cell", "warning"), [("period", "May", "all time"), ("tolerance", "5", "a share")]
)
def test_what_is_seldom_meant_is_read_with_one_warning(tmp_path, caplog, column, cell, warning):
    text = f"id,question,expect,metric,{column}\n1,Q,answer,m,{cell}\n2,R,answer,m,{cell}\n"
    assert len(items_in(save(tmp_path / "s.csv", text))) == 2
    (message,) = caplog.messages
    assert "line 2" in message
    assert warning in message


def test_own_questions_take_the_spellings_that_a_suite_does(tmp_path):
    text = """questions:
      - question: Q
        trap: Period
        tolerance: 1%
        gold: {metric: m, start: 01/03/2025, end: 31/03/2025}
    """
    (item,) = read_questions(save(tmp_path / "q.yml", text), ["m"]).items
    assert (item.trap, item.tolerance, str(item.gold.start)) == ("period", 0.01, "2025-03-01")


@pytest.mark.parametrize(
    "name", ["Tolerance (USD)", "Tolerance ($)", "Tolerance €", "tolerance (abs)"]
)
def test_a_tolerance_in_money_is_not_taken_for_a_share(tmp_path, name):
    text = f"id,question,expect,metric,{name}\n1,Q,answer,m,0.50\n"
    with pytest.raises(InputError, match=r"line 1: .* is an amount, but `tolerance` is a share"):
        items_in(save(tmp_path / "s.csv", text))


def test_other_columns_of_a_recipe_are_read_or_listed(tmp_path, caplog):
    header = "id,question,expect,metric,Through,Where clause,Breakdown\n"
    (item,) = items_in(save(tmp_path / "s.csv", header + "1,Q,answer,m,2025-03-31,a = 1,b\n"))
    assert (str(item.gold.end), item.gold.where) == ("2025-03-31", ("a = 1",))
    assert "s.csv: not read: 'Breakdown'." in caplog.text


@pytest.mark.parametrize("name", ["007", "010", "1.10"])
def test_an_own_question_keeps_the_digits_of_its_id(tmp_path, name):
    text = f"questions:\n- id: {name}\n  question: Q\n  gold: {{metric: m}}\n"
    (item,) = read_questions(save(tmp_path / "q.yml", text), ["m"]).items
    assert item.id == name


def test_a_sign_in_a_header_does_not_turn_an_open_end_into_a_closed_one(tmp_path):
    text = "id,question,expect,metric,Start >=,End {}\n1,Q,answer,m,2025-03-01,2025-04-01\n"
    assert str(items_in(save(tmp_path / "s.csv", text.format("<=")))[0].gold.end) == "2025-04-01"
    with pytest.raises(InputError, match="`End <` is not a known field"):
        items_in(save(tmp_path / "s.csv", text.format("<")))
