import duckdb
import pytest

from ledgerbench_adapter.run.folder import RunFolder
from tests.cli.driving import answer, grade_answers, item, read_lines, run

JOINED = "select sum(r.fare) from rides r join members m using (member_id)"


@pytest.fixture
def doubled_member(project_dir):
    with duckdb.connect(project_dir / "bikeshare.duckdb") as connection:
        connection.execute("insert into members select * from members limit 1")
    return project_dir


def test_a_join_on_a_sound_key_passes(project_dir):
    verdicts = grade_answers(project_dir, [item()], [answer(sql=JOINED)])
    assert verdicts["rides"]["axes"]["grain"]["status"] == "pass"


def test_a_broken_key_is_reported_and_not_trusted(doubled_member, caplog):
    verdicts = grade_answers(doubled_member, [item()], [answer(sql=JOINED)])
    assert verdicts["rides"]["axes"]["grain"]["status"] == "unknown"
    assert "the key (member_id) of members is broken" in caplog.text


def test_the_run_records_which_parts_of_keys_hold_null(project_dir):
    with duckdb.connect(project_dir / "bikeshare.duckdb") as connection:
        connection.execute("insert into members (member_id) values (null), (null)")
    grade_answers(project_dir, [item()], [answer(sql=JOINED)])
    [stored] = project_dir.rglob("project.json")
    relations = RunFolder(stored.parent).read_project().relations.values()
    marked = [(r.name, k.holds_null, k.broken) for r in relations for k in r.keys if k.holds_null]
    assert marked == [("members", ("member_id",), False)]


def test_no_question_is_asked_whose_gold_rests_on_a_broken_key(doubled_member):
    output = run("generate", "--out", "suite.jsonl")
    assert "(member_id) of members is broken" in " ".join(output.split())
    golds = [each.get("gold", {}) for each in read_lines(doubled_member / "suite.jsonl")]
    asked = {gold.get("metric") for gold in golds}
    assert "bikes_docked" in asked
    assert "gross_fares" not in asked
