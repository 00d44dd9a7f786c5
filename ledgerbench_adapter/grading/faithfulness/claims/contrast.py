"""Claims that the figure is one thing and not another: "cash received, not amounts invoiced"."""

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.text.states import same_events
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import spelt_out
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content
from ledgerbench_adapter.language.synonyms import synonym_roots

_NAMES_THE_FIGURE = (
    r"^(?:this|it|it's|that|these|(?:the |this )?(?:\w+ )?(?:figures?|numbers?|totals?|amounts?"
    r"|results?|revenue|measure)(?: here)?)(?<!it's) (?:is|are|shows?|measures?|represents?"
    r"|reflects?|means)|^it's|^(?:i|we) (?:used|summed|measured|report|reported)"
)


def check_contrast(denied: Clause, context: Context) -> Finding | None:
    """For a clause and the one before, if no other check reads them."""
    stated = denied.previous
    if not denied.is_contrast or not stated or stated.denied or not stated.says(_NAMES_THE_FIGURE):
        return None
    one, other = _words(stated), _words(denied)
    if not context.measures or not _is_in_the_project(one | other, context):
        return None
    measured = _measured_words(context)
    fits = [bool(_alike(each) & measured) for each in (one - other, other - one)]
    if fits[0] == fits[1]:
        fits = [bool(each & measured) for each in (one - other, other - one)]
    holds = None if fits[0] == fits[1] else fits[0]
    if holds is False and _alike(one) & _kept_words(context):
        holds = None
    return judged(holds, "measure", f"the SQL takes {context.measures[0]}", context.measures[0])


def _words(clause: Clause) -> set[str]:
    return {token.root for token in clause.tokens if token.is_content} - english.GENERIC


def _alike(words: set[str]) -> set[str]:
    synonyms = (each for word in words for each in synonym_roots((word,)))
    return same_events(words) | {each[0] for each in synonyms if len(each) == 1}


def _is_in_the_project(words: set[str], context: Context) -> bool:
    vocabulary = context.vocabulary
    return not _alike(words).isdisjoint(set().union(*vocabulary.tables, *vocabulary.columns))


def _measured_words(context: Context) -> set[str]:
    """The columns' names or, where those say no more than "amount", their tables' too."""
    named = {word for _, name in context.measured for word in content(spelt_out(name))}
    named -= english.GENERIC | english.CURRENCIES.keys()
    tables = (table for each in context.measures for table in each.own_relations)
    return named or {word for table in tables for word in context.nouns(table)}


def _kept_words(context: Context) -> set[str]:
    """The invoices whose status is 'paid' may be called cash."""
    return {
        word
        for measure in context.measures
        for key in measure.filters.columns
        if len(kept := measure.filters.kept(key)) == 1
        for word in content(f"{key[1]} {kept[0]}")
    }
