"""Filters that a model applies to its own rows, as far as its description tells."""

import re
from functools import lru_cache

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.states import SAME_STATES
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content
from ledgerbench_adapter.language.roots import root
from ledgerbench_adapter.language.words import words

# Advice to the reader, or a metric's rule, says nothing of which rows the model holds.
_ADVICE = re.compile(r"\b(?:must|should|always|need|use|when|from (?!this|the model))\b")
_DROPPED = re.compile(
    r"(?:excluding|without|except|^(?:it |this \w+ )?(?:excludes|omits|leaves out)) (.+)"
    r"|([^,]+?) (?:(?:is|are|were|ha(?:s|ve) been) )?(?:already )?"
    r"(?:removed|excluded|filtered out|dropped|left out|not included)"
)
_KEPT = re.compile(r"\bonly ([^,]+)|([^,]+) only$|\brow (?:per|for each) ([^,]+)")


def check_upstream(said: set[str], mode: str, context: Context) -> Finding | None:
    """`said` holds the roots that name some rows; `mode` is what a sentence says of those rows."""
    read = {each.relation for measure in context.measures for each in measure.reads}
    for relation in filter(None, map(context.project.relations.get, sorted(read))):
        named = said - english.GENERIC - context.nouns(relation.id)
        dropped, kept = _described(relation.description)
        if named and named <= dropped:
            reason = f"by its description, {relation.name} already leaves such rows out"
            return judged(mode == "exclude", "filter", reason)
        if named and named <= kept and mode != "exclude":
            reason = f"by its description, {relation.name} holds only such rows"
            return judged(True, "filter", reason)
    return None


@lru_cache(maxsize=4_096)
def _described(description: str) -> tuple[frozenset[str], frozenset[str]]:
    """The words for the rows that are left out, and for those that alone are kept."""
    parts = [each.strip() for each in re.split(r"[.;:()]", description.lower()[:2_000])]
    facts = [each for each in parts if not _ADVICE.search(each)]
    dropped = _words(_DROPPED, facts)
    plain = [re.split(r"\b(?:or|whether|includ\w+|not|non)\b", each) for each in facts]
    return dropped, _words(_KEPT, [each[0] for each in plain if len(each) == 1]) - dropped


def _words(pattern: re.Pattern[str], parts: list[str]) -> frozenset[str]:
    texts = (match[match.lastindex or 0] for each in parts for match in pattern.finditer(each))
    found: set[str] = set()
    for text in texts:
        plain, *negated = re.split(r"\b(?:never|not|non)\b", text)
        found.update(content(plain), (root(f"un{w}") for each in negated for w in words(each)))
    alike = (phrase for word in found for phrase in SAME_STATES.get((word,), ()))
    return frozenset(found | {phrase[0] for phrase in alike if len(phrase) == 1})
