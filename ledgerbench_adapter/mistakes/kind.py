"""All that is known of one kind of mistake, and the two ways to make one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, TypeVar

from sqlglot import exp

from ledgerbench_adapter.formats.base import Record
from ledgerbench_adapter.formats.suite import Trap
from ledgerbench_adapter.gold.definitions import Definitions
from ledgerbench_adapter.gold.plan import Aggregate, Plan
from ledgerbench_adapter.project.model import Project

Form = Literal["whole", "slice", "grouped", "top", "monthly", "share", "growth"]
PeriodKind = Literal["day", "days", "month", "quarter", "year", "fiscal quarter", "fiscal year"]
Subject = TypeVar("Subject")


@dataclass(frozen=True)
class Misreading(Generic[Subject]):
    """A mistake before it is compiled: a change to a metric's plan, or to a copy of a query."""

    says: str
    """Completes "4.2% too high: ...", as in "includes test accounts"."""
    change: Callable[[Subject], Subject]
    detail: str = ""
    """Tells it from others of its kind: its name is `kind:detail`."""
    touches: str = ""
    """A part that other mistakes change too, as `part` or `part:detail`. Such are never paired."""
    trap: Trap | None = None
    """Where it is not its kind's."""


InPlan = Iterator[Misreading[Plan]]
InQuery = Iterator[Misreading[exp.Query]]
Edit = Callable[[Aggregate], Aggregate]
NodeEdit = Callable[[exp.Expr], object]


@dataclass(frozen=True)
class Asking:
    """How to ask, so that the mistake is tempting and shows."""

    wanted: int = 1
    """Questions for each metric."""
    forms: tuple[Form, ...] | None = None
    periods: tuple[PeriodKind, ...] | None = None
    patience: int = 6
    """How many questions may be tried in vain."""


class Advice(Record):
    title: str = ""
    """Names the kind of failure, for a group whose members each say it differently."""
    agent: str
    documentation: str = ""
    model: str = ""


@dataclass(frozen=True)
class Kind:
    """A query is seen to make a mistake by comparing it with the SQL that these changes give."""

    name: str
    """Suites and runs store it, so it never changes."""
    trap: Trap
    advice: Advice
    in_plan: Callable[[Plan, Definitions], Iterable[Misreading[Plan]]] = lambda *_: ()
    """The ways to make it for a metric, whether or not today's data shows them."""
    in_query: Callable[[exp.Query, Project], Iterable[Misreading[exp.Query]]] = lambda *_: ()
    """The same, where gold is SQL."""
    grain_code: str | None = None
    """What the grain axis calls it, on seeing it in a query."""
    asking: Asking | None = Asking()
    """None where a question on one metric cannot be set to catch it."""
    also_under: tuple[Trap, ...] = ()
    """Other traps under which a team may fairly file it."""
    is_trap: bool = True
    """False where the question itself spells out the right way."""
    is_slight: bool = False
    """A tolerance may forgive it, and it is never paired with another."""
    is_habit: bool = True
    """One change fixes it wherever it shows, so a report does not group it by detail."""
    is_umbrella: bool = False
    """Each detail is a mistake of its own, with its own questions and its own row in an audit."""
    is_repeatable: bool = False
    """A query can make it several times over, and so mend one at a time."""
    is_per_input: bool = False
    """It can be mended in one input of a formula, and left in another."""
    is_join: bool = False
    """Its detail is a table, and it tempts nobody unless gold reads that table."""


def everywhere(
    says: str, edit: Edit, detail: str = "", touches: str = "", trap: Trap | None = None
) -> Misreading[Plan]:
    """A mistake made in every input of a metric that `edit` applies to."""

    def change(aggregate: Aggregate) -> Aggregate:
        return aggregate if aggregate.is_conversion else edit(aggregate)

    return Misreading(says, lambda plan: plan.with_aggregates(change), detail, touches, trap)


def editable(plan: Plan) -> list[Aggregate]:
    """The inputs that `everywhere` reaches. MetricFlow writes the whole of a conversion."""
    return [each for each in plan.aggregates if not each.is_conversion]


def measuring(aggregate: Aggregate, **changes: Any) -> Aggregate:
    return replace(aggregate, measure=replace(aggregate.measure, **changes))


def editing(
    says: str,
    nodes: Iterable[exp.Expr],
    edit: NodeEdit,
    detail: str = "",
    touches: str = "",
    trap: Trap | None = None,
) -> Misreading[exp.Query]:
    """A mistake made at each of some nodes of a query."""
    places = {node.meta["place"] for node in nodes}

    def change(tree: exp.Query) -> exp.Query:
        for node in [node for node in tree.walk() if node.meta.get("place") in places]:
            edit(node)
        return tree

    return Misreading(says, change, detail, touches, trap)


def number_nodes(tree: exp.Query) -> None:
    """So that `editing` finds its place in a copy, even after another change."""
    for place, node in enumerate(tree.walk()):
        node.meta["place"] = place
