"""Publishing, the models and the gate on a real PostgreSQL server."""

import pytest

from tests.cli.driving import run
from tests.integrations.publishing import AWKWARD, dbt_gate, store, write_host
from tests.postgres_server import PASSWORD, postgres_server
from tests.report.runs import attempt, item, run_of

VERDICTS = "ledgerbench.ledgerbench_verdict_history"
# The role of the manual, on a server where a backslash still escapes a quote.
SET_UP = f"""
    create role publisher login password '{PASSWORD}';
    create role reader login password '{PASSWORD}';
    create schema ledgerbench authorization publisher;
    alter role publisher set standard_conforming_strings = off;
    alter role publisher set timezone = 'Asia/Tokyo'
"""


@pytest.mark.postgres
def test_results_on_postgres(tmp_path, caplog):
    def graded(name, status, hours_ago):
        only = attempt(item("a", question=AWKWARD + "\x00"), definitional=status)
        return store(tmp_path / name, run_of(only), hours_ago=hours_ago)

    def publish(folder, *flags, status=0):
        return run("publish", folder, "--project-dir", host, *flags, status=status)

    with postgres_server() as server:
        server.execute(SET_UP)
        outputs = {
            "dev": server.output(),
            "reader": server.output(user="reader", schema="ledgerbench"),
            "ledgerbench_results": server.output(user="publisher", schema="ledgerbench"),
        }
        host = write_host(tmp_path, outputs, ledgerbench_results=True, ledgerbench_fail_under=1)
        assert dbt_gate(host, "build")[:2] == ("fail", ["no run is published in ledgerbench"])

        first = graded("first", "pass", 3)
        assert "permission denied" in publish(first, "--target", "reader", status=2)
        publish(first)
        assert "Nothing changed" in publish(first)
        assert server.execute(f"select question from {VERDICTS}") == [(AWKWARD + "\ufffd",)]
        assert dbt_gate(host, ledgerbench_max_age_hours=4)[:2] == ("pass", [])

        publish(graded("second", "unknown", 2))
        publish(graded("second", "pass", 2))
        assert server.execute(f"select count(*) from {VERDICTS}") == [(2,)]
        server.execute("revoke delete on all tables in schema ledgerbench from publisher")
        publish(graded("second", "fail", 2))
        assert "earlier rows stay" in caplog.text
        status, problems, _ = dbt_gate(host, "build", ledgerbench_max_age_hours=1)
        assert status == "fail"
        assert [each.partition(",")[0] for each in problems] == ["stale", "under its threshold"]
        regressions = "select previous_run_id, run_id from analytics.ledgerbench_regressions"
        assert server.execute(regressions) == [("first", "second")]

        server.stop()
        assert "cannot be reached" in publish(first, status=3)
