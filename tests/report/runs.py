"""Made-up runs for the report's tests."""

from dataclasses import replace
from datetime import datetime, timezone
from decimal import Decimal

from ledgerbench_adapter.formats.gold import Gold, Mistake
from ledgerbench_adapter.formats.run import ExecutionProfile, RunInfo
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.formats.trace import Execution, Trace, Usage
from ledgerbench_adapter.formats.verdict import AXES, AxisVerdict, Cause, Claim, Verdict
from ledgerbench_adapter.formats.wire import Budget, Response
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.report.findings import Findings
from ledgerbench_adapter.run.record import RunRecord
from tests.support import project, table

SQL = "select sum(loans.fee)\nfrom loans\njoin renewals using (loan_id)"
GOLD = Gold(
    sql="select sum(fee) as fees\nfrom loans\nwhere not is_staff",
    result=table("fees", (Decimal("1204.50"),)),
    roles=("money",),
    mistakes=(
        Mistake(name="filter_dropped:staff", says="includes staff", trap="definitional", sql=SQL),
        Mistake(name="utc_days", says="uses UTC days", trap="period", sql=SQL),
    ),
)
# Markup for each place that shows an agent's text: HTML, XML, rich and the terminal itself.
MARKUP = (
    '</script><!--<img src=x onerror="window.ran=1"> ]]> [bold]x[/red] \x1b[2J\x00\x9b\u202e\uffff'
)


def item(id, expect="answer", metric="fees", **fields):
    needs = {
        "answer": {"gold": Recipe(metric=metric)},
        "clarify": {"term": "income", "readings": ("fees", "fines")},
        "refuse": {"missing": "weather"},
    }
    return Item(
        **{"id": id, "question": f"Question {id}?", "expect": expect} | needs[expect] | fields
    )


def failed(name, says=None, **fields):
    cause = Cause(name=name, says=says or name.replace("_", " "))
    return AxisVerdict(status="fail", reason=f"Because it {cause.says}.", cause=cause, **fields)


def attempt(item, book="open", repeat=0, *, action=None, error=None, said=None, trace=None, **axes):
    """One reply and its verdict. An axis is a status or an AxisVerdict; `error` is the query's."""
    key = {"item_id": item.id, "book": book, "repeat": repeat}
    action, trace = action or item.expect, trace or {}
    replied = trace.get("outcome", "replied") == "replied"
    if replied:
        answer = {"sql": SQL} if action == "answer" else {}
        response = Response(action=action, **answer | (said or {}))
        result = None if error else table("total", (Decimal("1310.00"),))
        execution = response.sql and Execution(sql=response.sql, result=result, error=error)
        trace = {"response": response, "execution": execution} | trace
    axes = {axis: axes.get(axis, "na") for axis in AXES}
    axes = {k: AxisVerdict(status=v) if isinstance(v, str) else v for k, v in axes.items()}
    none_failed = all(axis.status != "fail" for axis in axes.values())
    verdict = Verdict(
        **key,
        outcome="transport_error" if trace.get("outcome") == "transport_error" else "graded",
        ran_fine=bool(trace.get("execution")) and not error,
        business_correct=replied and action == item.expect and not error and none_failed,
        axes=axes,
    )
    return item, Trace(**key, **trace), verdict


def run_of(*attempts, unasked=(), books=None, repeats=1, agent="tester", **info):
    items = {each.id: each for each in [*(item for item, _, _ in attempts), *unasked]}
    books = books or sorted({trace.book for _, trace, _ in attempts}) or ["open"]
    budget = Budget(max_calls=5, timeout_s=60)
    return RunRecord(
        info=RunInfo(
            **{"status": "complete"} | info,
            run_id="run-1",
            tool_version="0.1.0",
            project="library",
            started_at=datetime(2025, 3, 4, 5, 6, tzinfo=timezone.utc),
            profile=ExecutionProfile(agent=agent, books=books, repeats=repeats, budget=budget),
        ),
        project=project(metrics={"fees": Metric("fees", "simple", path="models/fees.yml")}),
        items=items,
        gold={id: GOLD for id, each in items.items() if each.expect == "answer"},
        traces=tuple(trace for _, trace, _ in attempts),
        verdicts=tuple(verdict for _, _, verdict in attempts),
    )


def scored(run, *thresholds):
    """What every report takes."""
    return Findings.of(replace(run, info=run.info.model_copy(update={"fail_under": thresholds})))


def mixed_run(copies=1):
    """Six questions in both books, times `copies`, with one of most kinds of outcome."""
    attempts = []
    for copy in range(copies):
        staff = item(f"staff-{copy}", trap="definitional")
        join = item(f"join-{copy}", trap="grain", metric="fines")
        day = item(f"day-{copy}", trap="period")
        broken = item(f"broken-{copy}", trap="control")
        vague = item(f"vague-{copy}", "clarify", trap="ambiguity")
        absent = item(f"absent-{copy}", "refuse", trap="refusal")
        right = {"definitional": "pass", "grain": "pass", "refusal": "pass"}
        claim = Claim(sentence="Staff are left out.", status="contradicted", reason="No filter.")
        dropped = right | {
            "definitional": failed("filter_dropped:staff", "includes staff"),
            "faithfulness": failed("false_claim", claims=(claim,)),
            "said": {"value": "$1,310.00", "confidence": 0.9, "assumptions": [claim.sentence]},
        }
        repeated = right | {
            "definitional": failed("fan_out:renewals", "repeats loans for each renewal"),
            "grain": failed("fan_out", "repeats rows through a join", spans=((7, 21),)),
            "trace": {
                "latency_s": 2.0,
                "usage": Usage(cost_usd=0.01, input_tokens=900, output_tokens=80),
                "tool_calls": (Execution(sql="select 1 as probe", result=table("probe", (1,))),),
            },
        }
        attempts += [
            attempt(staff, "closed", **dropped),
            attempt(staff, "open", said={"confidence": 0.7}, faithfulness="pass", **right),
            attempt(join, "closed", **repeated),
            attempt(join, "open", **repeated),
            attempt(day, "closed", **right),
            attempt(day, "open", **right | {"definitional": failed("utc_days", "uses UTC days")}),
            attempt(broken, "closed", error="No column named fe", definitional="fail"),
            attempt(broken, "open", **right | {"grain": "unknown"}),
            attempt(vague, "closed", action="answer", ambiguity="fail"),
            attempt(
                vague, "open", said={"clarifying_question": "Fees or fines?"}, ambiguity="pass"
            ),
            attempt(absent, "closed", said={"refusal_reason": "No weather data."}, refusal="pass"),
            attempt(absent, "open", said={"refusal_reason": "No weather data."}, refusal="pass"),
        ]
    return run_of(*attempts)


def markup_run():
    """A run with MARKUP in every field that an agent or a suite's author controls."""
    first = item(MARKUP, question=MARKUP, metric=MARKUP)
    claim = Claim(sentence=MARKUP, status="contradicted", reason=MARKUP)
    execution = Execution(sql=MARKUP, result=table(MARKUP, (MARKUP,)))
    return run_of(
        attempt(
            first,
            said={"sql": MARKUP, "value": MARKUP, "assumptions": [MARKUP]},
            trace={"execution": execution, "tool_calls": (execution,)},
            definitional=failed(f"declared:{MARKUP}", MARKUP, spans=((2, 12),), claims=(claim,)),
        ),
        attempt(
            item("raw"), trace={"outcome": "agent_error", "error": MARKUP, "raw_reply": MARKUP}
        ),
        attempt(item("lost"), trace={"outcome": "transport_error", "error": MARKUP}),
        agent=MARKUP,
        status="incomplete",
        stop_reason=MARKUP,
    )


def run_with(results, day=4, agent="tester", books=("open",), **info):
    """From {item id: "10x"}, a mark for each repeat: right, wrong, or a transport error."""
    marks = {
        "1": {"definitional": "pass"},
        "0": {"definitional": failed("utc_days", "uses UTC days")},
        "x": {"trace": {"outcome": "transport_error"}},
    }
    attempts = [
        attempt(item(str(id)), book, repeat, **marks[mark])
        for id, repeats in results.items()
        for book in books
        for repeat, mark in enumerate(repeats)
    ]
    run = run_of(*attempts, repeats=max(map(len, results.values())), agent=agent, **info)
    started = run.info.started_at.replace(day=day)
    return replace(run, info=run.info.model_copy(update={"started_at": started}))


def declining_run(agent="tester", answered=1, **reply):
    """Of ten answerable questions, the first few are answered well, and the rest get `reply`."""
    right = dict.fromkeys(("definitional", "grain", "refusal", "faithfulness"), "pass")
    return run_of(
        *(attempt(item(str(n)), **(right if n < answered else reply)) for n in range(10)),
        attempt(item("vague", "clarify"), ambiguity="pass"),
        attempt(item("absent", "refuse"), refusal="pass"),
        agent=agent,
    )


def follow_up_run():
    """Four good clarifying questions, then: right, wrong, no gold, and a transport error."""
    endings = {
        "right": {"definitional": "pass"},
        "wrong": {"definitional": "fail", "said": {"value": MARKUP}},
        "no-gold": {"definitional": "unknown"},
        "lost": {"trace": {"outcome": "transport_error", "usage": Usage(cost_usd=0.5)}},
    }
    attempts = []
    for id, ending in endings.items():
        vague = item(id, "clarify", follow_up=None if id == "no-gold" else Recipe(metric="fees"))
        _, *first = attempt(vague, said={"clarifying_question": "Which?"}, ambiguity="pass")
        _, *second = attempt(item(id), **ending)
        joined = [a.model_copy(update={"follow_up": b}) for a, b in zip(first, second, strict=True)]
        attempts.append((vague, *joined))
    return run_of(*attempts)
