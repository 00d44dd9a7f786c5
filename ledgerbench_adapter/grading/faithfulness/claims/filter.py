"""Claims that rows with some value or flag are dropped, kept, or the only ones kept."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from ledgerbench_adapter.grading.faithfulness.claims.alternatives import check_alternatives
from ledgerbench_adapter.grading.faithfulness.claims.counted_as import check_counted_as
from ledgerbench_adapter.grading.faithfulness.claims.row_sets import (
    check_rows,
    rows_meaning,
)
from ledgerbench_adapter.grading.faithfulness.claims.universal import check_unfiltered
from ledgerbench_adapter.grading.faithfulness.claims.upstream import check_upstream
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged, worst
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.meaning.scope import (
    Named,
    governed,
    groups_of,
    with_negations,
)
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import EXACT, HINT, Sense, content
from ledgerbench_adapter.language.roots import root
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_TAKES = (
    r"less|minus|uses?|used|using|based|count\w*|cover\w*|consider\w*|reflects?|represents?|sum\w*|averag\w+"
    r"|mean|median|total\w*|look\w*|filter\w*|select\w*|took|takes?|taken|measur\w+|comput\w+"
    r"|calculat\w+|number|share|for|from|over|across|among|numerator|denominator|population|scope"
    r"|want(?:ed)?|meant|asked about|picks?|^these are|(?:this|it) is about"
    r"|combined|grouped|pooled|widened|divided|relied|isolated|picked|sliced|subset|pulled|chose|matched|mapped"
    r"|targeted|queried|assumed|(?:here|see) is|here we have"
)
_OVER = r"÷|/|(?<!averaged )over|out of|as an? (?:share|percentage|fraction) of"
_YIELDS_NOTHING = (
    r"(?:bring|brought|earn|generat|yield|produc|carr|add|rais)\w*(?: in| us)? (?:no|nothing)"
    r"|(?:is|are) worth nothing"
)
_BEFORE_A_VERB = english.word_set("i we is are was were been get gets got")
_LESS = "less|minus|net_of"


def check_filters(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    if clause.verb is None and (found := list(_check_worthless(clause, mentions, context))):
        clause.use(0, len(clause.tokens))
        yield from found
        return
    yield from check_counted_as(clause, mentions, context)
    named = with_negations(clause, governed(clause, mentions, context))
    clause.filters = bool(named)
    for mention, _ in named:
        for token in clause.tokens[mention.start : mention.end]:
            token.used = True
    yield from check_unfiltered(clause, mentions, [sense for _, sense in named], context)
    if clause.mode == "exclude":
        for group in groups_of(clause, named):
            yield _check(group, "exclude", clause, mentions, context)
        yield from _check_rest_is_kept(clause, named, mentions, context)
    elif clause.mode == "any":
        for sense in (s for _, s in named if not (None in s.values and s.column in context.dated)):
            for each in (sense, replace(sense, negated=not sense.negated)):
                yield _check([each], "some", clause, mentions, context)
    elif named:
        for side, part in groupby(named, lambda each: _side(each[0].start, clause, context)):
            clause.side = side
            yield from _check_kept(clause, list(part), mentions, context)
        clause.side = ""
    if not named and clause.mode == "describe" and not clause.denied:
        for term in (mention.sense for mention in mentions.values):
            if term and _names_its_column(term, mentions):
                yield _check([term], "only", clause, mentions, context)


def _check_rest_is_kept(
    clause: Clause, named: list[Named], mentions: Mentions, context: Context
) -> Iterator[Finding]:
    """ "Only voids are left out" says that every other status is kept."""
    senses = [each for _, each in named]
    if clause.word(0) != "only" or len({each.column for each in senses}) != 1:
        return
    if all(isinstance(each.values[0], str) and not each.negated for each in senses):
        values = tuple(value for each in senses for value in each.values)
        rest = rows_meaning([Sense(senses[0].column, (*values, None), negated=True)])
        yield check_rows(replace(rest, exact=True), "include", clause, mentions.tables, context)


def _check_worthless(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """ "Voids bring in nothing" is borne out if they are dropped. If not, it may be a remark."""
    verbs = clause.find(_YIELDS_NOTHING)
    for each, sense in (
        with_negations(clause, mentions.values) if verbs and not clause.denied else ()
    ):
        if each.end <= verbs[0]:
            finding = _check([sense], "exclude", clause, mentions, context)
            is_borne_out = finding.status == "supported"
            yield finding if is_borne_out else replace(finding, status="not_checkable")


def _side(index: int, clause: Clause, context: Context) -> str:
    """In "A divided by B" and "A less B", each side has its own rows."""
    found = clause.find(_OVER) or (clause.find("by") if clause.says("divide[ds]?") else [])
    if found and any(each.role for each in context.measures):
        return "numerator" if index < found[-1] else "denominator"
    if any(each.sign < 0 for each in context.measures) and (found := clause.find(_LESS)):
        return "added" if index < found[0] else "deducted"
    return ""


def _names_its_column(sense: Sense, mentions: Mentions) -> bool:
    """As "Europe is read from the region column" does."""
    is_sure = sense.strength == EXACT or (
        sense.strength > HINT and isinstance(sense.values[0], str)
    )
    return is_sure and any(sense.column in each.columns for each in mentions.things)


def _check_kept(
    clause: Clause, named: list[Named], mentions: Mentions, context: Context
) -> Iterator[Finding]:
    if either := check_alternatives(clause, named, mentions, context):
        yield either
        return
    by_column: dict[tuple[ColumnKey, bool], list[Sense]] = {}
    for _, sense in named:
        by_column.setdefault((sense.column, sense.negated), []).append(sense)
    for (column, negated), said in by_column.items():
        # In "declines whose reason is fraud", the later words narrow the earlier.
        senses = said[1:] if len(said) == 2 and set(said[1].values) < set(said[0].values) else said
        values = tuple(dict.fromkeys(value for each in senses for value in each.values))
        strength = max(each.strength for each in senses)
        sense = Sense(column, values, strength, negated)
        is_both_sides = clause.mode == "describe" and _names_both_sides(sense, by_column)
        mode = "some" if is_both_sides else _mode_claimed(sense, clause, context)
        # Each value may reach a different part of the result.
        parts = senses if mode == "include" else [sense]
        finding = worst(_check([each], mode, clause, mentions, context) for each in parts)
        if finding.status == "contradicted" and mode == "only":
            finding = _reconsidered(finding, sense, clause, mentions, context)
        if clause.mode == "describe" and not (clause.side or _names_its_column(sense, mentions)):
            if not negated and not _describes_rows(clause, named, context):
                clause.puzzling = named[0][0].start < 3
                continue
            if _has_an_unknown_verb(clause, named, context):
                clause.puzzling = True
                continue
        if finding.status != "not_checkable" or clause.mode != "describe" or strength == EXACT:
            yield finding


def _mode_claimed(sense: Sense, clause: Clause, context: Context) -> str:
    """Whether such rows are said to be the only ones kept, to be kept, or to be kept in part."""
    if clause.mode == "include" and not (sense.negated and "except" in clause.kinds):
        return "some" if sense.negated or sense.strength == HINT else "include"
    if clause.mode != "describe" or sense.negated:
        return "only"
    are_pooled = len(sense.values) > 1 and (
        clause.says("both|all|as well as|together|combined") or isinstance(sense.values[0], bool)
    )
    is_among_others = (
        are_pooled
        or clause.says("alike|along with")
        or _may_list_every_value(sense, clause, context)
        or (clause.gloss_of and clause.gloss_of.says("all|every"))
    )
    return "include" if is_among_others else "only"


def _names_both_sides(sense: Sense, by_column: dict[tuple[ColumnKey, bool], list[Sense]]) -> bool:
    """As "members and non-members" does."""
    others = by_column.get((sense.column, not sense.negated), [])
    return any(each.values == sense.values for each in others)


def _may_list_every_value(sense: Sense, clause: Clause, context: Context) -> bool:
    """As "calls, texts and data" does of 'voice', 'sms' and 'data', though two are not known."""
    is_a_lone_flag = isinstance(sense.values[0], bool) and clause.says(r"^\w+ and \w+ed")
    listed = 2 if is_a_lone_flag else len(context.column(sense.column).accepted_values)
    items = len(clause.find(r",(?! and| or)|and|or")) + 1
    return sense.column not in context.filtered and 1 < listed <= items and clause.says("and|or")


def _has_an_unknown_verb(clause: Clause, named: list[Named], context: Context) -> bool:
    """In "voids get tossed", the verb may as well drop the rows as choose them."""
    is_taken = any(index < named[0][0].start for index in clause.find(_TAKES))
    if clause.verb is not None or clause.defines_at() is not None or is_taken:
        return False
    valued = {index for each, _ in named for index in range(each.start, each.end)}
    nouns = context.vocabulary.tables
    return any(
        token.is_content and token.root not in context.known_words
        for index, token in enumerate(clause.tokens)
        if not token.used and index not in valued
        if clause.word(index - 1) in _BEFORE_A_VERB
        or (index > named[-1][0].end and (clause.tokens[index - 1].root,) in nouns)
    )


def _describes_rows(clause: Clause, named: list[Named], context: Context) -> bool:
    """Whether a clause with no cue says which rows are taken, as "Based on paid bills" does."""
    first = named[0][0].start
    if clause.defines_at() is not None or any(index < first for index in clause.find(_TAKES)):
        return True
    if clause.says("(?:is|are|was|were) (?:used|summed|taken|measured|averaged|selected|added)"):
        return True
    verbs = clause.find("is|are|was|were|has|have")
    relative = next(iter(clause.find("that|which|whose|where|who")), len(clause.tokens))
    if verbs and verbs[0] < relative:
        # "The status is paid", but not "paid bills are late".
        subject = {token.root for token in clause.tokens[: verbs[0]]}
        # So does "Iberia is Spain and Portugal", where the question asks about Iberia.
        is_term = subject <= context.question_words - context.known_words and first == verbs[0] + 1
        return is_term or (verbs[0] < first and bool(subject & set(content(named[0][1].column[1]))))
    unknown = [
        t
        for t in clause.tokens
        if t.kind == "word"
        and not t.used
        and t.text not in english.FUNCTION_WORDS
        and t.root not in context.known_words
    ]
    return len(unknown) <= (named[0][1].strength == EXACT)


def _reconsidered(
    finding: Finding, sense: Sense, clause: Clause, mentions: Mentions, context: Context
) -> Finding:
    """Readings under which a failed "only" was never claimed."""
    if clause.mode == "describe" and not sense.negated:
        several = len(context.measures) > 1 and len(sense.values) > 1
        singles = [replace(sense, values=(value,)) for value in sense.values] if several else []
        checks = [_check([each], "only", clause, mentions, context) for each in singles]
        if checks and any(each.status == "supported" for each in checks):
            return _check([sense], "include", clause, mentions, context)
        is_guess = sense.strength < EXACT and not _names_its_column(sense, mentions)
        if is_guess and sense.column not in context.filtered:
            return replace(finding, status="not_checkable")
        # "Losses" may stand for `is_loss_paid or is_loss_reserved`, and not for one of them.
        if is_guess and sense.values[0] is True:
            kept = _check([sense], "include", clause, mentions, context)
            if kept.status == "supported":
                return replace(finding, status="not_checkable")
    return finding


def _check(
    senses: list[Sense], mode: str, clause: Clause, mentions: Mentions, context: Context
) -> Finding:
    rows = rows_meaning(senses)
    if mode == "some" and clause.says("(?:anything|everything) (?:that|which|not)"):
        rows, mode = replace(rows, exact=True), "include"
    if mode == "only" and _takes_all_the_rest(senses[0], clause):
        rows = replace(rows, exact=True)
    finding = check_rows(rows, mode, clause, mentions.tables, context)
    if len(senses) == 1 and senses[0].column not in context.filtered:
        finding = check_upstream(_upstream_words(senses[0], context), mode, context) or finding
    unread = all(each.column[0] not in context.effects.relations for each in senses)
    if mode == "exclude" and unread and clause.denied and clause.says("added"):
        return judged(
            True, "filter", f"the SQL does not read {context.name((rows.columns[0][0], ''))}"
        )
    if mode == "include" and _is_an_unread_amount(senses[0], clause, mentions, context):
        reason = f"the SQL does not read {context.name((senses[0].column[0], ''))}"
        return replace(finding, status="contradicted", reason=reason)
    guessed = any(each.strength == HINT and each.column not in context.filtered for each in senses)
    unexplained = (
        context.filtered - {b.column for m in context.measures for b in m.bounds} - context.claimed
    )
    if all(_is_named_in_part(each, clause) for each in senses):
        unexplained = set()
    if guessed and finding.status == "contradicted" and unexplained and mode == "only":
        return replace(finding, status="not_checkable")
    is_hinted = any(each.strength == HINT for each in senses)
    return replace(finding, is_a_guess=is_hinted and finding.status == "contradicted")


def _takes_all_the_rest(sense: Sense, clause: Clause) -> bool:
    """ "Every bill except the voids" is false if drafts are dropped too."""
    if None in sense.values or not sense.negated or sense.strength == HINT:
        return False
    if "means" in clause.kinds:
        return clause.says("anything|everything")
    is_alone = len(clause.of_kind("except")) == 1 and not clause.says("and|or|,")
    return is_alone and clause.says("all|every|everything|everyone")


def _is_named_in_part(sense: Sense, clause: Clause) -> bool:
    """As `is_auto_renew` is by "renews": a word of its name is better than a guess."""
    name = set(content(sense.column[1])) - english.FLAG_AFFIXES - english.GENERIC
    said = name.intersection(token.root for token in clause.tokens)
    return isinstance(sense.values[0], bool) and sense.column[1].startswith("is_") and bool(said)


def _is_an_unread_amount(
    sense: Sense, clause: Clause, mentions: Mentions, context: Context
) -> bool:
    """Late fees are not "included" merely because nothing filters a table that is not read."""
    relation, read = sense.column[0], context.effects.relations
    amounts = context.nouns(relation) & english.PARTS
    said = {token.root for token in clause.tokens if token.text.endswith("s")}
    about = {w for key in context.measured for w in content(context.column(key).description)}
    is_apart = relation not in read and read.isdisjoint(mentions.tables)
    return is_apart and not clause.denied and bool(amounts & said - about)


def _upstream_words(sense: Sense, context: Context) -> set[str]:
    """A table that lists a value, or has a flag for it, still holds such rows."""
    relation, name = sense.column
    if sense.values[0] is None:
        event = name.split("_")[0]
        return {root(event if sense.negated else f"un{event}")}
    if relation in context.effects.relations or sense.negated:
        return set()
    text = name if sense.values[0] is True else str(sense.values[0])
    return set(content(text)) - english.FLAG_AFFIXES
