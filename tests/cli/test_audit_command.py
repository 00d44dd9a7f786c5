from tests.cli.driving import item, run, write_lines


def test_a_generated_suite_passes_and_shows_its_tables(project_dir):
    output = run("audit", "--limit", 12)
    assert "Half-repairs caught" in output and "always refuses" in output
    assert "The audit passed. Items with a defect: 0 of 12." in output


def test_a_defect_exits_1_and_names_only_its_item(project_dir):
    empty = item("void", "select sum(fare) from rides where fare < 0")
    suite = write_lines(project_dir / "suite.jsonl", item(), empty)
    output = run("audit", "--suite", suite, status=1)
    assert "- void [gold_null]" in output and "- rides" not in output


def test_a_suite_that_cannot_be_read_is_bad_input(project_dir):
    assert "nowhere.jsonl" in run("audit", "--suite", "nowhere.jsonl", status=2)
