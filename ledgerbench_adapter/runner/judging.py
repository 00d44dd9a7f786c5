"""Put undecided axes to a judge, and keep its replies with the run."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import replace

from ledgerbench_adapter.agents.base import AgentFault, TransportFault, Turn
from ledgerbench_adapter.agents.chat.base import ChatModel
from ledgerbench_adapter.errors import UnreachableError
from ledgerbench_adapter.formats.run import JudgeReply
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import Axis, Verdict
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.grade import is_business_correct
from ledgerbench_adapter.grading.judge import PROMPT_VERSION, SYSTEM, judge_prompts, judged
from ledgerbench_adapter.runner.record import RunRecord


def ask_judge(
    run: RunRecord, model: ChatModel, known: dict[str, str], keep: Callable[[JudgeReply], None]
) -> None:
    """Ask what `known` lacks. Each reply is added to it, and passed to `keep`."""
    for trace, verdict in zip(run.traces, run.verdicts, strict=True):
        prompts = [each for _, both in _undecided(run, trace, verdict) for each in both]
        for prompt in prompts:
            key = _key(run, prompt)
            if key not in known:
                turn = Turn(trace.item_id, trace.book, run.info.profile.budget.timeout_s)
                known[key] = _reply(model, prompt, turn)
                keep(JudgeReply(key=key, prompt_version=PROMPT_VERSION, text=known[key]))


def with_judgements(run: RunRecord, replies: dict[str, str]) -> RunRecord:
    """Apply stored replies. An axis that the judge was not asked about stays undecided."""
    verdicts = []
    for trace, verdict in zip(run.traces, run.verdicts, strict=True):
        axes = dict(verdict.axes)
        for axis, prompts in _undecided(run, trace, verdict):
            keys = [_key(run, prompt) for prompt in prompts]
            if all(key in replies for key in keys):
                axes[axis] = judged(axis, axes[axis], [replies[key] for key in keys])
        correct = is_business_correct(run.items[trace.item_id], trace, axes)
        verdicts.append(verdict.model_copy(update={"axes": axes, "business_correct": correct}))
    return replace(run, verdicts=tuple(verdicts))


def _undecided(
    run: RunRecord, trace: Trace, verdict: Verdict
) -> Iterator[tuple[Axis, tuple[str, ...]]]:
    if trace.response:
        case = Case(run.project, run.items[trace.item_id], trace.response, trace.execution)
        for axis, found in verdict.axes.items():
            if prompts := judge_prompts(case, axis, found):
                yield axis, prompts


def _key(run: RunRecord, prompt: str) -> str:
    text = f"{run.info.profile.judge}\n{PROMPT_VERSION}\n{prompt}"
    return hashlib.sha256(text.encode()).hexdigest()


def _reply(model: ChatModel, prompt: str, turn: Turn) -> str:
    try:
        return model.reply(SYSTEM, [{"role": "user", "content": prompt}], (), turn).text
    except (AgentFault, TransportFault) as fault:
        raise UnreachableError(f"the judge could not be reached: {fault}") from fault
