from tests.cli.driving import grade_answers, item, read_lines, run, write_lines


def test_a_message_is_graded_shown_and_read_again(project_dir):
    message = "Here you go.\n\n```sql\nselect count(*) from rides\n```\n\nWant it by day?"
    answers = [{"item_id": "rides", "message": message}, {"item_id": "trips", "text": "On it!"}]
    verdicts = grade_answers(project_dir, [item(), item("trips")], answers)
    assert verdicts["rides"]["business_correct"]
    assert "no figure" in verdicts["trips"]["axes"]["definitional"]["reason"]

    path = project_dir / "run" / "traces.jsonl"
    traces = read_lines(path)
    for response in filter(None, (each.get("response") for each in traces)):
        response |= {"value": "-1", "from_text": [*response["from_text"], "value"]}
    write_lines(path, *traces)
    run("report", "run")
    assert read_lines(project_dir / "run" / "verdicts.jsonl")[0]["business_correct"]
    shown = run("show", "run", "rides")
    assert "Want it by day?" in shown
    assert "Taken from the message" in shown
