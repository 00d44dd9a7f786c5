import random
import zipfile

import pytest

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files import write_suite
from tests.dbt_projects import ROOT
from tests.formats.files.saving import answers_in, items_in, save, save_workbook
from tests.formats.files.test_suites import ITEMS

HUGE = "x" * (limits.MAX_RECORD_CHARACTERS + 1)
ALIASES = "a0: &a0 {k: v}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [{', '.join([f'*a{n}'] * 9)}]}}\n" for n in range(30)
)
PAST_A_LIMIT = {
    "aliases.yml": (ALIASES, "aliases expand"),
    "itself.yml": ("&a [*a]", "holds itself"),
    "deep.yml": ("- " * 5_000 + "x", "nested too deep"),
    "long.yml": ("a" * (limits.MAX_YAML_CHARACTERS + 1), "characters"),
    "deep.json": ("[" * 100_000, "nested more than"),
    "nested.json": ('{"id": 1, "value": ' + "[" * 60 + "]" * 60 + "}", "nested more than"),
    "integer.json": ('{"id": ' + "9" * 1_000_000 + "}", "digits"),
    "exponent.json": ('{"id": 1e999999999}', "digits"),
    "cell.json": (f'{{"id": 1, "sql": "{HUGE}"}}', "line 1: this record is over"),
    "cell.csv": (f"id,sql\n1,{HUGE}", "line 2: .* is over"),
    "cells.csv": ("id,sql\n" + "," * limits.MAX_TABLE_CELLS, "cells"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit(tmp_path, name):
    text, message = PAST_A_LIMIT[name]
    with pytest.raises(InputError, match=message):
        answers_in(save(tmp_path / name, text))


def test_a_large_file(tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="Split it"):
        answers_in(tmp_path / "a.csv")


def test_a_zip_bomb(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", [["id", "value"]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/more.xml", bytes(limits.MAX_WORKBOOK_BYTES))
    with pytest.raises(InputError, match="unpacks to over"):
        answers_in(path)


def test_the_manual_states_each_limit():
    page = (ROOT / "docs/files.md").read_text("utf-8")
    for name in (name for name in vars(limits) if name.startswith("MAX_")):
        assert f"| {getattr(limits, name):,} " in page, name


PIECES = [
    *(bytes([each]) for each in b"\"',;|\t\n{}[]:-&*#\\\0\xff"),
    *b"null true 1e999 NaN \\ud800 !!bool !!binary !!set [[]] {} 1,234 99/99/99 ``` <<:".split(),
]
ANSWERS = {
    "jsonl": '{"item_id": 1, "value": 1.50, "assumptions": ["a"], "usage": {}, "book": "open"}\n',
    "yml": "- item_id: 1\n  value: 1.50\n  sql: select 1\n  assumptions: [a]\n  book: open\n",
    "csv": 'id;action;value;assumptions;confidence\n1;answer;1,5;"[""a""]";0,5\n2;;3;a|b;\n',
}


def damaged(content, dice):
    for _ in range(dice.randint(1, 3)):
        start = dice.randrange(len(content) + 1)
        end = start + dice.choice((0, 1, 3, 12))
        content = content[:start] + dice.choice([b"", *PIECES]) + content[end:]
    return content


@pytest.mark.parametrize(
    "name", ["s.jsonl", "s.json", "s.yml", "s.csv", "s.xlsx", "a.jsonl", "a.yml", "a.csv"]
)
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, name):
    path, dice = tmp_path / name, random.Random(name)
    read = items_in if name[0] == "s" else answers_in
    write_suite(path, ITEMS) if name[0] == "s" else save(path, ANSWERS[name[2:]])
    clean, refusals = path.read_bytes(), []
    for _ in range(40 if name == "s.xlsx" else 300):
        try:
            read(save(path, damaged(clean, dice)))
        except InputError as error:
            refusals.append(str(error))
    assert refusals
    assert all(name in each for each in refusals)
