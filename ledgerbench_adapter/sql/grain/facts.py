"""Keys and dependencies, as rules about any two rows of a relation.

A fact says "the two rows agree on this column", "neither has a NULL in it" or "they are one row".
A key is the rule "agree on its columns, none NULL, so one row". An aggregate is safe when "same
group, same source row" leads to "one row".

A fact about one side of an outer join, one branch of a union or the inside of a subquery is read
as "wherever both rows have that part". So rules stay true as the query is built on top of them.
"""

from collections.abc import Iterable


class Fact:
    __slots__ = ("known", "rules")

    def __init__(self, known: bool = False) -> None:
        self.known = known
        self.rules: list[tuple[list[Fact], tuple[Fact, ...]]] = []


Facts = tuple[Fact, ...]
ALWAYS = Fact(known=True)


class Closure:
    """Everything that follows from some assumptions, by the rules stated so far."""

    __slots__ = ("derived",)

    def __init__(self, assumed: Iterable[Fact]) -> None:
        self.derived = derived = {fact for fact in assumed if not fact.known}
        pending = list(derived)
        while pending:
            for premises, conclusions in pending.pop().rules:
                for premise in premises:
                    if not premise.known and premise not in derived:
                        break
                else:
                    for fact in conclusions:
                        if not fact.known and fact not in derived:
                            derived.add(fact)
                            pending.append(fact)

    def __contains__(self, fact: Fact) -> bool:
        return fact.known or fact in self.derived

    def covers(self, facts: Iterable[Fact]) -> bool:
        return all(fact in self for fact in facts)


def imply(premises: Iterable[Fact], *conclusions: Fact) -> None:
    """State that the conclusions hold wherever all the premises do."""
    unproved = [premise for premise in premises if not premise.known]
    if unproved:
        rule = (unproved, conclusions)
        for premise in unproved:
            premise.rules.append(rule)
    else:
        for fact in Closure(conclusions).derived:
            fact.known = True


def conjunction(*parts: Fact) -> Fact:
    """A fact that holds exactly where all its parts do."""
    whole = Fact()
    imply(parts, whole)
    imply((whole,), *parts)
    return whole
