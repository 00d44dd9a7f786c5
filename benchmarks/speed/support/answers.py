"""Any number of recorded answers to the company's questions, each with SQL of its own."""

import json
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Literal

from benchmarks.speed.support.company import sample_suite, settings_for
from ledgerbench_adapter import Settings
from ledgerbench_adapter.agents.kinds.naive import answer_naively
from ledgerbench_adapter.agents.kinds.oracle import oracle_response
from ledgerbench_adapter.formats.files import write_lines
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.wire import Budget, Response
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.opening import open_project
from ledgerbench_adapter.run.questions import choose_suite
from ledgerbench_adapter.run.requests import RequestMaker

Style = Literal["short", "long"]


def record_answers(company: Path, style: Style, count: int, folder: Path) -> Settings:
    """The settings that grade them.

    The questions come round again under new ids, and a comment makes each query distinct.
    """
    folder.mkdir()
    suite, answers, items = folder / "suite.jsonl", folder / "answers.jsonl", []
    with answers.open("w", encoding="utf-8") as file:
        for number, (item, reply) in enumerate(islice(cycle(_replies(company, style)), count)):
            items.append(item.model_copy(update={"id": f"{item.id}-{number}"}))
            own = {"item_id": items[-1].id, "sql": f"-- answer {number}\n{reply.sql}"}
            print(json.dumps(reply.model_dump(exclude_none=True) | own), file=file)
    write_lines(suite, items, sparse=True)
    agent = f"answers:{answers}"
    return settings_for(
        company, suite=suite, agent=agent, book="closed", out=folder / "run", overwrite=True
    )


def _replies(company: Path, style: Style) -> Iterator[tuple[Item, Response]]:
    """Short: the naive agent's. Long: gold's own SQL, and that of the question's mistake."""
    settings = settings_for(company, suite=sample_suite(company))
    with open_project(settings) as workspace:
        requests = RequestMaker(workspace.project, Budget(max_calls=0, timeout_s=1))
        for item in choose_suite(workspace, settings).suite.items:
            if style == "short":
                if (naive := answer_naively(requests.request(item, "closed"))).sql:
                    yield item, naive
            elif item.expect == "answer" and item.gold:
                right = oracle_response(item, workspace.gold.evaluate(item.gold), workspace.project)
                yield item, right
                if item.mistake:
                    sql = Mistakes(workspace.gold, item.gold).named(item.mistake).sql
                    yield item, right.model_copy(update={"sql": sql, "value": None})
