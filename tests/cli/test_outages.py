"""A bad network never looks like a bad agent."""

import json
import time
from collections import Counter

import pytest
import tenacity

from ledgerbench_adapter.agents import base
from ledgerbench_adapter.errors import UnreachableError
from ledgerbench_adapter.run.execution import Executor
from tests.cli.driving import item, read_lines, run, summary_of, write_lines
from tests.loopback import chat_reply, point_sdk_at, serve

RIGHT = {"action": "answer", "sql": "select count(*) from rides"}
DOWN = (503, "try later", {})


@pytest.fixture
def ask(project_dir, monkeypatch):
    """Eight questions, one at a time."""
    monkeypatch.setattr(base, "BACKOFF", tenacity.wait_none())
    suite = write_lines(project_dir / "suite.jsonl", *(item(f"q{n}") for n in range(8)))

    def ask(server, *flags, status=0):
        fixed = ["--suite", suite, "--book", "open", "--out", "run", "--concurrency", 1]
        return run("grade", "--agent", server.url, *fixed, *flags, status=status)

    return ask


def test_a_passing_fault_is_retried_and_leaves_no_mark(ask, project_dir):
    seen = Counter()

    def flaky(call):
        seen[call.body["question"]] += 1
        return RIGHT if seen[call.body["question"]] == 3 else DOWN

    with serve(flaky) as server:
        ask(server)
    scores = summary_of(project_dir / "run")
    assert (scores["business_correct"], scores["transport_errors"]) == (1, 0)


def test_retry_after_is_honoured_and_not_charged_to_the_agent(ask, project_dir):
    times = []

    def limited(call):
        times.append(time.monotonic())
        return (429, "", {"Retry-After": "3"}) if len(times) == 1 else RIGHT

    with serve(limited) as server:
        ask(server, "--timeout", 2.5)
    assert times[1] - times[0] >= 3
    assert summary_of(project_dir / "run")["business_correct"] == 1


def test_what_stays_unreachable_is_not_scored_and_resume_asks_only_that(ask, project_dir):
    broken = {"How many q3 were there?"}
    with serve(lambda call: DOWN if call.body["question"] in broken else RIGHT) as server:
        ask(server, "--retries", 2, "--fail-under", 0.5, status=3)
        scores = summary_of(project_dir / "run")
        assert (scores["items"], scores["transport_errors"], scores["business_correct"]) == (
            8,
            1,
            1,
        )
        assert len(server.calls) == 7 + 3
        broken.clear()
        ask(server, "--resume", "--fail-under", 0.5)
        assert len(server.calls) == 11
    attempts = [t for t in read_lines(project_dir / "run/traces.jsonl") if t["item_id"] == "q3"]
    assert [trace["outcome"] for trace in attempts] == ["transport_error", "replied"]
    assert len(read_lines(project_dir / "run/verdicts.jsonl")) == 8


@pytest.mark.parametrize(("reply", "calls"), [((401, "", {}), 1), ((403, "", {}), 1), (DOWN, 20)])
def test_a_dead_agent_stops_the_run(ask, project_dir, reply, calls):
    with serve(lambda call: reply) as server:
        ask(server, status=3)
    assert len(server.calls) == calls
    assert summary_of(project_dir / "run")["business_correct"] is None


def test_a_warehouse_outage_is_not_the_agents_failure(ask, project_dir, monkeypatch):
    def outage(*_, **__):
        raise UnreachableError("the warehouse went away")

    monkeypatch.setattr(Executor, "execute", outage)
    with serve(lambda call: RIGHT) as server:
        assert "the warehouse went away" in " ".join(ask(server, status=3).split())
    assert [v["outcome"] for v in read_lines(project_dir / "run/verdicts.jsonl")] == [
        "transport_error"
    ]


@pytest.mark.parametrize(
    ("usage", "flags", "calls"),
    [
        ({"cost_usd": 0.4}, ["--max-cost", 1], 3),
        (
            {"input_tokens": 100_000, "output_tokens": 10_000},
            ["--max-cost", 1, "--price", "3,20"],
            2,
        ),
        (None, ["--max-cost", 1], 1),
        (None, ["--max-agent-calls", 5], 5),
    ],
)
def test_a_budget_stops_the_run_and_never_passes_a_gate(ask, project_dir, usage, flags, calls):
    with serve(lambda call: RIGHT | {"usage": usage}) as server:
        ask(server, *flags, "--fail-under", 0, status=1)
        assert len(server.calls) == len(read_lines(project_dir / "run/verdicts.jsonl")) == calls
        summary = json.loads((project_dir / "run/summary.json").read_text())
        assert summary["gate"]["status"] == "failed"
        usage = {"cost_usd": 0.4}
        ask(server, "--resume", "--max-cost", 100, "--max-agent-calls", 100)
        assert len(server.calls) == 8


def test_a_budget_that_just_suffices_stops_nothing(ask):
    with serve(lambda call: RIGHT) as server:
        ask(server, "--max-agent-calls", 8, "--fail-under", 1)
    assert len(server.calls) == 8


def test_secrets_reach_no_file_and_no_output(ask, project_dir, monkeypatch):
    monkeypatch.setenv("AGENT_PASS", "s3cr3t-value-1")
    monkeypatch.setenv("OTHER_API_KEY", "s3cr3t-value-2")

    def leaky(call):
        leak = f"{call.headers['Authorization']} s3cr3t-value-2 {call.path}"
        replies = [RIGHT | {"assumptions": [leak]}, leak, (401, leak, {})]
        return replies[len(server.calls) - 1]

    with serve(leaky) as server:
        server.url += "/?token=s3cr3t-value-3"
        output = ask(server, "--header", "Authorization: Bearer ${AGENT_PASS}", status=3)
    assert server.calls[0].headers["Authorization"] == "Bearer s3cr3t-value-1"
    files = [path.read_text() for path in (project_dir / "run").iterdir()]
    assert not [text for text in (output, *files) if "s3cr3t" in text]


def test_cached_tokens_count_towards_the_budget(ask, project_dir, monkeypatch):
    reply = chat_reply("anthropic", json.dumps(RIGHT))
    reply["usage"] |= {"cache_creation_input_tokens": 80_000, "cache_read_input_tokens": 999_000}
    with serve(lambda call: reply) as server:
        point_sdk_at(monkeypatch, "anthropic", server)
        server.url = "anthropic:small"
        ask(server, "--price", "3,15", "--max-cost", 1, status=1)
    first, _ = read_lines(project_dir / "run/traces.jsonl")
    assert first["usage"]["input_tokens"] == 1_079_100
    assert first["usage"]["cost_usd"] == pytest.approx(0.60015)


def test_unreadable_first_replies_stop_the_run_and_are_asked_again(ask, project_dir):
    reply = {"action": "ponder"}
    with serve(lambda call: reply) as server:
        assert '"ponder"' in ask(server, status=3)
        assert len(server.calls) == 5
        ask(server, "--resume", status=3)
        assert len(server.calls) == 10
        reply = RIGHT
        ask(server, "--resume", "--fail-under", 1)
        assert len(server.calls) == 18


def test_unreadable_replies_after_a_good_one_are_graded(ask, project_dir):
    with serve(lambda call: {"action": "ponder"} if server.calls[1:] else RIGHT) as server:
        ask(server)
    assert summary_of(project_dir / "run")["business_correct"] == 1 / 8
