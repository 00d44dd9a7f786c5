"""A person's rulings, which stand above the rules and the judge."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

from ledgerbench_adapter.formats.suite import Item, Ruling
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause, Verdict
from ledgerbench_adapter.grading.grade import MAIN_AXIS
from ledgerbench_adapter.run.record import RunRecord

_RULED_WRONG = Cause(name="overruled", says="was ruled wrong in review")


def ruling_key(item: Item, trace: Trace) -> str | None:
    """The same for one reply to one question, in any run or book. None where there is no reply."""
    if trace.response is None:
        return None
    # What was read from a message may differ from one release to the next.
    reply = trace.response.text if trace.response.from_text else None
    reply = reply or trace.response.model_dump_json(
        exclude={"usage", "confidence"}, exclude_defaults=True
    )
    asked = item.model_dump_json(include={"question", "history"}, exclude_defaults=True)
    return f"{item.id}/{hashlib.sha256((asked + reply).encode()).hexdigest()[:12]}"


def with_rulings(run: RunRecord, rulings: Mapping[str, Ruling]) -> RunRecord:
    """The run keeps those that changed a verdict, so that it grades alike on another machine."""
    verdicts, applied = list(run.verdicts), {}
    for place, (trace, verdict) in enumerate(zip(run.traces, run.verdicts, strict=True)):
        item = run.items[trace.item_id]
        key = ruling_key(item, trace)
        if key and key in rulings and rulings[key].is_right != verdict.business_correct:
            applied[key] = rulings[key]
            verdicts[place] = _overruled(item, verdict, rulings[key])
    info = run.info.model_copy(update={"rulings": applied})
    return replace(run, info=info, verdicts=tuple(verdicts))


def _overruled(item: Item, verdict: Verdict, ruling: Ruling) -> Verdict:
    reason, main = f"Ruled {ruling.verdict} in review: {ruling.reason}", MAIN_AXIS[item.expect]
    if ruling.is_right:
        failed = [axis for axis, each in verdict.axes.items() if each.status == "fail"]
        axes = dict.fromkeys([main, *failed], AxisVerdict(status="pass", reason=reason))
    else:
        axes = {main: AxisVerdict(status="fail", reason=reason, cause=_RULED_WRONG)}
    changes = {"business_correct": ruling.is_right, "overruled": True, "fragile": None}
    return verdict.model_copy(update=changes | {"axes": verdict.axes | axes})
