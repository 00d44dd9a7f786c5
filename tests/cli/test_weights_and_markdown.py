import pytest
from markdown_it import MarkdownIt

from tests.cli.driving import answer, grade_answers, item, run, summary_of, write_lines

ITEMS = [item("right"), item("wrong")]
ANSWERS = [answer("right"), answer("wrong", "select count(*) + 1 from rides")]


@pytest.mark.parametrize(
    ("weights", "score", "status"),
    [
        ([], 0.75, 0),
        (["definitional=3", "grain=1"], 0.625, 1),
        (["grain=1", "ambiguity=0"], 1, 0),
        (["grain=1", "ambiguity=1"], None, 1),
    ],
)
def test_the_weighted_score_and_its_gate(project_dir, weights, score, status):
    flags = [f"--weight={each}" for each in weights]
    grade_answers(project_dir, ITEMS, ANSWERS, *flags, "--fail-under=weighted=0.75", status=status)
    assert summary_of(project_dir / "run")["weighted"] == score
    run("report", "run", "--weight", "grain=1")
    assert summary_of(project_dir / "run")["weighted"] == 1


def test_a_misspelt_weight(project_dir):
    assert "Did you mean 'grain'?" in run("grade", "--weight", "grian=1", status=2)


def test_the_markdown_summary_keeps_text_as_text(project_dir):
    answers = write_lines(project_dir / "``[x](y) <img src=x> @all | *a*.jsonl", *ANSWERS)
    flags = ["--suite", write_lines(project_dir / "s.jsonl", *ITEMS), "--out", "run"]
    run("grade", "--agent", f"answers:{answers.name}", *flags, "--fail-under", 0.9, status=1)
    page = MarkdownIt().enable("table").render((project_dir / "run" / "summary.md").read_text())
    assert "gate failed" in page
    assert '<td style="text-align:right">50% (9.5% to 90.5%)</td>' in page
    assert "<code>answers:``[x](y) ‹img src=x&gt; @all | *a*.jsonl</code>" in page
