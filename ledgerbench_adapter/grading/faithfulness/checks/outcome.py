"""What a check gives back, and how it runs over the figures of a result."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from ledgerbench_adapter.grading.faithfulness.facts import Facts
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.terms import Term


@dataclass(frozen=True)
class Outcome:
    holds: bool | None
    """None where the analysis cannot tell."""
    topic: str
    reason: str
    """What the query does, so it reads the same whether the claim holds or not."""
    evidence: Term | Measure | None = None
    about: object = None
    """Two outcomes of one topic and about the same thing bear on each other."""
    sides: int = 0
    """Where it holds of only some parts of a figure: how many tables those parts measure."""
    doubtful: bool = False
    """The query does not do it, but something else in the query or the model may."""


def best(outcomes: Iterable[Outcome]) -> Outcome:
    return min(outcomes, key=lambda each: ((True, None, False).index(each.holds), each.sides))


def of_measures(facts: Facts, test: Callable[[Measure], Outcome]) -> Outcome:
    """A claim holds if it is true of any figure of the result, or of any part of one."""
    figures: dict[str, list[Measure]] = {}
    for each in facts.measures:
        figures.setdefault(each.output, []).append(each)
    outcomes = []
    for parts in figures.values():
        found = [test(each) for each in parts]
        against = next((each for each in found if each.holds is False), None)
        if against and best(found).holds:
            sides = len({each.own_relations for each in parts})
            found = [replace(against, holds=True, sides=sides)]
        outcomes.append(best(found))
    return best(outcomes or [Outcome(None, "measure", "the SQL measures nothing")])
