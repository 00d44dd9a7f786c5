"""Reads the model-labelled replies in `replies/`: a sketch of a project, items, and replies.

They are a scored corpus: a reply's label is the right verdict, whether or not the rules reach it.
"""

from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.project.metrics import Metric, MetricInput
from ledgerbench_adapter.project.model import Column
from tests.support import project, relation

FILES = sorted((Path(__file__).parent / "replies").glob("*.yml"))


class Score(NamedTuple):
    false_fails: float
    false_passes: float
    right: float
    misses: str


def read_cases(path):
    """Yield (case, reply, wanted status) for each reply in a file."""
    document = _document(path)
    sketch = project(
        *(relation(name, map(_column, text.split())) for name, text in document["tables"].items()),
        metrics={name: _metric(name, *rest) for name, rest in document["metrics"].items()},
    )
    for fields in document["items"]:
        item = Item(id="q", expect="clarify" if "term" in fields else "refuse", **fields)
        for want in ("pass", "fail"):
            for reply in fields.get(want, ()):
                yield reply_case(sketch, item, reply), reply, want


def reply_case(sketch, item, reply):
    field = "clarifying_question" if item.expect == "clarify" else "refusal_reason"
    return Case(sketch, item, Response(action=item.expect, **{field: reply}))


def _column(text):
    """`status=open|closed` is a column with accepted values."""
    name, _, values = text.partition("=")
    return Column(name, accepted_values=tuple(values.split("|")) if values else ())


def _metric(name, label, description, *inputs):
    kind = "derived" if inputs else "simple"
    return Metric(name, kind, label, description, inputs=tuple(map(MetricInput, inputs)))


def score(expect, grade):
    """The shares of false fails, false passes and right verdicts, and a line for each miss."""
    counts, misses = Counter(), []
    for path in FILES:
        for case, reply, want in read_cases(path):
            if case.item.expect == expect:
                got = grade(case).status
                counts.update([want, (want, got)])
                if got != want:
                    misses.append(f"{path.stem}: {got}, not {want}: {reply!r}")
    return Score(
        false_fails=counts["pass", "fail"] / counts["pass"],
        false_passes=counts["fail", "pass"] / counts["fail"],
        right=1 - len(misses) / (counts["pass"] + counts["fail"]),
        misses="\n".join(misses),
    )


@cache
def items(expect):
    """One case for each item of one kind."""
    cases = (case for path in FILES for case, _, _ in read_cases(path))
    return list({case.item: case for case in cases if case.item.expect == expect}.values())


@cache
def _document(path):
    return yaml.safe_load(path.read_text(encoding="utf-8"))
