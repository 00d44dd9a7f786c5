"""When to stop asking before the questions run out."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.run.plan import Plan

FAILURES_IN_A_ROW = 5


@dataclass(frozen=True)
class Stop:
    status: Literal["incomplete", "over_budget", "interrupted"]
    reason: str


class Brakes:
    """Shared by every lane. Budgets cover a resumed run's earlier attempts too."""

    def __init__(self, plan: Plan, earlier: Iterable[Trace]) -> None:
        self.stop: Stop | None = None
        self.abandon = threading.Event()
        """Set where the questions in flight are not worth waiting for."""
        self._plan = plan
        self._lock = threading.Lock()
        self._calls = self._failures = 0
        self._cost = 0.0
        self._is_cost_unknown = False
        for trace in earlier:
            for part in filter(None, (trace, trace.follow_up)):
                self._calls += part.outcome != "transport_error"
                self._cost += part.usage.cost_usd or 0

    def may_ask(self) -> bool:
        """Whether one more question may be put to the agent. If so, it is counted."""
        with self._lock:
            self.stop = self.stop or self._over_budget()
            self._calls += self.stop is None
            return self.stop is None

    def observe(self, trace: Trace) -> None:
        with self._lock:
            self._cost += trace.usage.cost_usd or 0
            self._is_cost_unknown |= trace.outcome == "replied" and trace.usage.cost_usd is None
            self._failures = self._failures + 1 if trace.outcome == "transport_error" else 0
            is_down = self._failures >= FAILURES_IN_A_ROW
        if is_down:
            reason = f"{FAILURES_IN_A_ROW} questions in a row did not reach the agent"
            self.halt(Stop("incomplete", f"{reason}: {trace.error}"))

    def halt(self, stop: Stop) -> None:
        with self._lock:
            self.stop = self.stop or stop
        self.abandon.set()

    def _over_budget(self) -> Stop | None:
        max_cost, max_calls = self._plan.max_cost, self._plan.max_agent_calls
        if max_calls is not None and self._calls >= max_calls:
            return Stop("over_budget", f"it reached --max-agent-calls {max_calls}")
        if max_cost is not None and self._cost >= max_cost:
            return Stop("over_budget", f"it spent ${self._cost:.4g} of --max-cost {max_cost:g}")
        if max_cost is not None and self._is_cost_unknown:
            fix = "have the agent send `usage.cost_usd`, or its tokens for --price to apply to"
            return Stop("over_budget", f"--max-cost is set, but a reply had no known cost: {fix}")
        return None
