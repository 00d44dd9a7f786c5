"""Put the verdicts that rest on English to a judge, and keep its replies with the run."""

import hashlib
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from itertools import takewhile

from ledgerbench_adapter.agents.base import Environment, Turn, with_retries
from ledgerbench_adapter.agents.failures import AgentFault, TransportFault
from ledgerbench_adapter.agents.processes import Command
from ledgerbench_adapter.errors import InputError, UnreachableError
from ledgerbench_adapter.formats.run import JudgeReply
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import Axis, Verdict
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.grade import is_business_correct
from ledgerbench_adapter.grading.judge import (
    PROMPT_VERSION,
    SYSTEM,
    judge_prompts,
    judged,
    would_overrule,
)
from ledgerbench_adapter.run.record import RunRecord


class Judge:
    """The model or the command that `--judge` names."""

    def __init__(self, spec: str, environment: Environment) -> None:
        # Here, so that a run without a judge loads no HTTP client.
        from ledgerbench_adapter.agents.chat import VENDORS, open_model

        scheme = spec.partition(":")[0]
        if scheme != "cmd" and scheme not in VENDORS:
            raise InputError(
                f"--judge: '{spec}' is not a model or a command. Write openai:MODEL, "
                "anthropic:MODEL or cmd:COMMAND."
            )
        self._source = (
            Command(spec, environment, "--judge") if scheme == "cmd" else open_model(spec)
        )

    def reply(self, prompt: str, turn: Turn) -> str:
        source = self._source
        try:
            if isinstance(source, Command):
                return with_retries(lambda: source.exchange(f"{SYSTEM}\n\n{prompt}", turn), turn)
            return source.reply(SYSTEM, [{"role": "user", "content": prompt}], (), turn).text
        except (AgentFault, TransportFault) as fault:
            raise UnreachableError(f"the judge could not be reached: {fault}") from fault

    def close(self) -> None:
        if not isinstance(self._source, Command):
            self._source.close()


def ask_judge(
    run: RunRecord,
    judge: Judge,
    known: dict[str, str],
    keep: Callable[[JudgeReply], None],
    lanes: int,
) -> None:
    """Ask what `known` lacks. Each reply is added to it, and passed to `keep`."""
    stopping = threading.Event()

    def reply_to(prompt: str, trace: Trace) -> str:
        key = _key(run, prompt)
        if key not in known:
            turn = Turn(trace.item_id, trace.book, run.info.profile.budget.timeout_s)
            known[key] = judge.reply(prompt, replace(turn, stopping=stopping))
            keep(JudgeReply(key=key, prompt_version=PROMPT_VERSION, text=known[key]))
        return known[key]

    def hear(prompts: tuple[str, ...], trace: Trace, verdict: Verdict, axis: Axis) -> None:
        if would_overrule(verdict.axes[axis], reply_to(prompts[0], trace)):
            reply_to(prompts[1], trace)

    # Keyed by the prompts, so a reply that was given twice is judged once.
    hearings = {
        prompts: (trace, verdict, axis)
        for trace, verdict in zip(run.traces, run.verdicts, strict=True)
        for axis, prompts in _for_the_judge(run, trace, verdict)
    }
    pool = ThreadPoolExecutor(lanes)
    try:
        for done in as_completed([pool.submit(hear, key, *of) for key, of in hearings.items()]):
            done.result()
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)


def with_judgements(run: RunRecord, replies: dict[str, str]) -> RunRecord:
    """Apply stored replies. An axis that the judge was not asked about keeps its verdict."""
    if not replies:
        return run
    verdicts = []
    for trace, verdict in zip(run.traces, run.verdicts, strict=True):
        axes = dict(verdict.axes)
        for axis, prompts in _for_the_judge(run, trace, verdict):
            keys = takewhile(replies.__contains__, (_key(run, prompt) for prompt in prompts))
            axes[axis] = judged(axis, axes[axis], [replies[key] for key in keys])
        correct = is_business_correct(run.items[trace.item_id], trace, axes)
        verdicts.append(verdict.model_copy(update={"axes": axes, "business_correct": correct}))
    return replace(run, verdicts=tuple(verdicts))


def _for_the_judge(
    run: RunRecord, trace: Trace, verdict: Verdict
) -> Iterator[tuple[Axis, tuple[str, ...]]]:
    if trace.response:
        item, gold = run.items[trace.item_id], run.gold.get(trace.item_id)
        case = Case(run.project, item, trace.response, trace.execution, gold)
        for axis, ruled in verdict.axes.items():
            if prompts := judge_prompts(case, axis, ruled):
                yield axis, prompts


def _key(run: RunRecord, prompt: str) -> str:
    text = f"{run.info.profile.judge}\n{PROMPT_VERSION}\n{prompt}"
    return hashlib.sha256(text.encode()).hexdigest()
