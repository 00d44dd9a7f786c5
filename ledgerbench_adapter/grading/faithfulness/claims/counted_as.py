"""Claims that one kind of row counts as another."""

from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.text.states import same_events
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content
from ledgerbench_adapter.sql.effects.filters import show_value


def check_counted_as(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """If "open bills count as paid", whatever singles out the paid bills takes the open ones."""
    links = clause.find("as(?! well)|considered") if "count" in clause.kinds else []
    if not links or clause.denied or clause.negators:
        return
    target = next((each for each in mentions.values if each.start == links[-1] + 1), None)
    if not target:
        yield from _check_counted_as_a_word(clause, links[-1], mentions, context)
        return
    senses = context.senses((clause.tokens[target.start].root,))
    for subject in (each.sense for each in mentions.values if each.end <= links[0]):
        if not subject or subject.negated or not target.sense:
            continue
        key, value = subject.column, subject.values[0]
        peers = [each.values[0] for each in senses if each.column == key and not each.negated]
        if peers and key not in context.filtered and target.sense.column in context.filtered:
            reason = f"the SQL goes by {context.name(target.sense.column)}, not {context.name(key)}"
            yield judged(None, "filter", reason)
        for filters in (each.filters for each in context.measures) if peers else ():
            if filters.admits({key: peers[0]}) and filters.admits({key: value}) is False:
                reason = f"the SQL tells {show_value(value)} from {show_value(peers[0])}"
                yield judged(False, "filter", reason, filters.tests(key)[0])


def _check_counted_as_a_word(
    clause: Clause, link: int, mentions: Mentions, context: Context
) -> Iterator[Finding]:
    """The word may name the very part of the result that leaves these rows out."""
    said = {token.root for token in clause.tokens[link + 1 : link + 2] if token.is_content}
    if not said - english.GENERIC:
        return
    alike = said | same_events(said)
    for subject in (each.sense for each in mentions.values if each.end <= link):
        if not subject or subject.negated:
            continue
        key, value = subject.column, subject.values[0]
        for filters in (each.filters for each in context.measures):
            if filters.admits({key: value}) is False:
                kept = {word for each in filters.kept(key) for word in content(str(each))}
                reason = f"a part of the SQL's result leaves out {show_value(value)}"
                yield judged(
                    False if kept and kept <= alike else None,
                    "filter",
                    reason,
                    *filters.tests(key)[:1],
                )
