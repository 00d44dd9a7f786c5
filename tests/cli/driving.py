"""Drive the command line in process."""

import json

from click.testing import CliRunner

from ledgerbench_adapter.cli import main


def invoke(*arguments, status=0, stdin=None):
    words = list(map(str, arguments))
    result = CliRunner().invoke(main, words, input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run(*arguments, status=0, stdin=None):
    return invoke(*arguments, status=status, stdin=stdin).output


def write_lines(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def summary_of(folder, book="open"):
    return json.loads((folder / "summary.json").read_text())["books"][book]


def item(item_id="rides", sql="select count(*) from rides", **fields):
    question = f"How many {item_id} were there?"
    return {"id": item_id, "question": question, "expect": "answer", "gold": {"sql": sql}, **fields}


def answer(item_id="rides", sql="select count(*) from rides", **fields):
    return {"item_id": item_id, "action": "answer", "sql": sql, **fields}


def grade_answers(folder, items, answers, *flags, status=0):
    """Grade recorded answers into `folder`/run, and return the verdicts by item."""
    suite = write_lines(folder / "suite.jsonl", *items)
    agent = f"answers:{write_lines(folder / 'answers.jsonl', *answers)}"
    out = ["--book", "open", "--out", folder / "run"]
    run("grade", "--suite", suite, "--agent", agent, *out, *flags, status=status)
    return {each["item_id"]: each for each in read_lines(folder / "run" / "verdicts.jsonl")}
