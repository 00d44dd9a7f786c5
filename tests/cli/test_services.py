"""What Cortex Analyst and Genie say, all the way to a verdict."""

import pytest

from tests.cli.driving import item, read_lines, run, write_lines
from tests.loopback import serve

SQL = "select count(*) from rides"
MARGIN = {"term": "margin", "readings": ["gross margin", "net margin"]}
WORDS = {
    "margin": "The question is unclear, because margin could mean gross margin or net margin.",
    "pollen": "I'm sorry, but the semantic model has no data on pollen count.",
}


def grade(folder, monkeypatch, agent, respond, *items):
    for name in ("SNOWFLAKE_PAT", "DATABRICKS_TOKEN"):
        monkeypatch.setenv(name, "a-made-up-token")
    suite = write_lines(folder / "suite.jsonl", *items)
    with serve(respond) as server:
        run("grade", "--suite", suite, "--agent", agent, "--base-url", server.url, "--out", "run")
    return [each["business_correct"] for each in read_lines(folder / "run" / "verdicts.jsonl")]


def test_cortex_suggests_questions_both_when_it_asks_and_when_it_refuses(project_dir, monkeypatch):
    def respond(call):
        text = next(text for word, text in WORDS.items() if word in str(call.body))
        suggestions = {"type": "suggestions", "suggestions": ["What was net margin in 2024?"]}
        return {"message": {"content": [{"type": "text", "text": text}, suggestions]}}

    items = (
        {"id": "m", "question": "What was our margin?", "expect": "clarify", **MARGIN},
        {
            "id": "p",
            "question": "What was the average pollen count last year?",
            "expect": "refuse",
            "missing": "pollen count",
        },
    )
    assert grade(project_dir, monkeypatch, "cortex:V", respond, *items) == [True, True]


@pytest.mark.parametrize(
    ("summary", "is_right"), [("Here is the count.", True), ("There were 987,654 rides.", False)]
)
def test_a_figure_in_genies_summary_is_graded(project_dir, monkeypatch, summary, is_right):
    attachments = [{"query": {"query": SQL}}, {"text": {"content": summary}}]
    reply = {"conversation_id": "c", "id": "m", "status": "COMPLETED", "attachments": attachments}
    assert grade(project_dir, monkeypatch, "genie:s", lambda _: reply, item()) == [is_right]
