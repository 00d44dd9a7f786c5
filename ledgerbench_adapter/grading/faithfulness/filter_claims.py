"""Claims that rows with some value or flag are dropped, kept, or the only ones kept."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ledgerbench_adapter.grading.faithfulness import english
from ledgerbench_adapter.grading.faithfulness.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.context import Context, Finding, judged
from ledgerbench_adapter.grading.faithfulness.date_claims import speaks_of_dating
from ledgerbench_adapter.grading.faithfulness.mentions import Mention, Mentions
from ledgerbench_adapter.grading.faithfulness.row_sets import Row, RowSet, check_rows, worst
from ledgerbench_adapter.grading.faithfulness.vocabulary import EXACT, HINT, Sense, content
from ledgerbench_adapter.sql.effects.evaluate import truth
from ledgerbench_adapter.sql.effects.filters import is_flag, is_numeric, is_temporal
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_SEPARATORS = {",", "and", "or", "nor", "/", "&", "plus", "as"}
_BEFORE_A_TIME = {"in", "during", "on", "between", "from", "within", "that", "date", "time", "month"}
_TAKES = (
    r"uses?|used|using|based|count\w*|cover\w*|consider\w*|reflects?|represents?|sum\w*|averag\w+"
    r"|mean|median|total\w*|look\w*|filter\w*|select\w*|took|takes?|taken|measur\w+|comput\w+"
    r"|calculat\w+|number|share|for|from|over|across|among|numerator|denominator|population|scope"
)
_Named = tuple[Mention, Sense]


def check_filters(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    named = _with_negations(clause, _governed(clause, mentions, context))
    clause.filters = bool(named)
    for mention, _ in named:
        for token in clause.tokens[mention.start : mention.end]:
            token.used = True
    yield from _check_unfiltered(clause, mentions, [sense for _, sense in named], context)
    if clause.mode == "exclude":
        for group in _groups(clause, named):
            yield _check(group, "exclude", clause, mentions, context)
    elif clause.mode == "any":
        for _, sense in named:
            for each in (sense, replace(sense, negated=not sense.negated)):
                yield _check([each], "some", clause, mentions, context)
    else:
        yield from _check_kept(clause, named, mentions, context)


def _governed(clause: Clause, mentions: Mentions, context: Context) -> list[Mention]:
    """Leave out the term that is being defined, complements, and verbs that only date a row."""
    values = [each for each in mentions.values if not clause.tokens[each.start].used]
    values = [each for each in values if not _dates_rows(clause, each, context)]
    defined = clause.defines_at()
    definitions = defined is not None
    verb = defined if definitions else clause.verb
    if verb is None and clause.denied:
        verb = next(iter(clause.of_kind("not")), None)
    if verb is None:
        return values
    before = [each for each in values if each.start < verb]
    after = [each for each in values if each.start > verb]
    if definitions or (clause.verb is not None and not clause.passive):
        complement = next((n for n in clause.find("as|from|towards?") if n > verb), None)
        if complement and not definitions and any(each.start < complement for each in after):
            is_complement = clause.word(complement) != "from" or clause.says("from the")
            after = [each for each in after if each.start < complement or not is_complement or clause.word(complement + 1) == "well" or clause.word(complement - 1) in ("well", "such", "flagged", "marked")]
        explained = after or definitions or clause.of_kind("sql", "limit", "period") or clause.mode == "exclude"
        kept = after if explained else before
    elif before and not clause.says("if|when|unless|as (?:are|is|were|do)|along with|as well|except"):
        kept = before
    elif before and clause.says("if|when") and clause.word(verb + 1) == "as":
        kept = [each for each in values if each.start != verb + 2]
    elif not before and clause.word(verb + 1) == "as" and len(after) > 1:
        kept = after[1:]
    else:
        kept = values
    for each in values:
        for token in clause.tokens[each.start : each.end]:
            token.used = True
    return kept


def _dates_rows(clause: Clause, mention: Mention, context: Context) -> bool:
    """As "placed" does in "orders placed in May", and in "the day they were placed"."""
    word, following = clause.word(mention.end - 1), clause.word(mention.end)
    if following in ("date", "dates", "time", "timestamp", "month", "day"):
        return True
    if clause.word(mention.start - 1) in ("by", "on") and following in ("", ",") and speaks_of_dating(clause):
        return True
    if not word.endswith(("ed", "id", "nt", "ld", "de")) or mention.sense is None:
        return False
    if None in mention.sense.values and mention.sense.column not in context.filtered and clause.says("when"):
        return True
    if any(index < mention.start for index in clause.find("when|(?:date|day|month|quarter|time) (?:on |in )?(?:they|it|the|a|each|which|of)")):
        return bool(clause.says("date[ds]?|day|month|quarter|period|time|by when|on when"))
    ahead = [token.kind for token in clause.tokens[mention.end : mention.end + 5]]
    timed = "period" in ahead or clause.says("(?:in|during|within) (?:the|that) (?:period|month|quarter|year|window)")
    if timed and (following in _BEFORE_A_TIME or ahead[:1] == ["period"]):
        negated = any(0 < mention.start - each <= 2 for each in clause.negators)
        sense = mention.sense
        filtered = sense.column in context.filtered and None not in sense.values
        restricted = filtered and all(len(m.filters.constants(sense.column)) <= 1 and m.filters.admits({sense.column: sense.values[0]}) and sense.values[0] in m.filters.constants(sense.column) for m in context.measures)
        return not negated and not restricted and (clause.mode != "exclude" or ahead[:1] == ["period"] or "outside" in clause.text)
    # "Orders placed by test accounts" says who, not in what state.
    after_noun = mention.start > 0 and clause.tokens[mention.start - 1].root in context.nouns(mention.sense.column[0])
    return after_noun and following in ("by", "through", "via", "with", "to", "on", "at", "for") and mention.sense.values[0] not in [v for m in context.measures for v in m.filters.constants(mention.sense.column)]


def _with_negations(clause: Clause, values: list[Mention]) -> list[_Named]:
    """A negation reaches the next thing named, and the rest of a list of such things."""
    named: list[_Named] = []
    previous_end, carried = 0, False
    for mention in values:
        if mention.sense is None:
            continue
        between = range(previous_end, mention.start)
        negators = [n for n in between if n in clause.negators and mention.start - n <= 6]
        if negators:
            negated = len(negators) % 2 == 1 or clause.word(negators[-1]) == "nor"
            carried = negated and clause.word(negators[-1]) != "non"
        else:
            words = {clause.word(index) for index in between}
            listed = bool(words & _SEPARATORS) and len(between) <= 3 and not words & (english.AUXILIARIES | english.RELATIVES | {"with", "in"})
            negated = carried = carried and (listed or not words)
        named.append((mention, replace(mention.sense, negated=mention.sense.negated != negated)))
        previous_end = mention.end
    return named


def _groups(clause: Clause, named: list[_Named]) -> list[list[Sense]]:
    """"Cancelled web orders and test accounts" is two groups, the first with two conditions."""
    groups: list[list[Sense]] = []
    previous_end = 0
    for mention, sense in named:
        separated = any(clause.word(n) in _SEPARATORS for n in range(previous_end, mention.start))
        relative = any(clause.word(n) in english.RELATIVES for n in range(previous_end, mention.start))
        if groups and relative and not separated and groups[-1][-1].column == sense.column:
            continue
        if groups and sense.negated and groups[-1][-1].negated and groups[-1][-1].column == sense.column:
            groups[-1].append(sense)
        elif groups and not separated and all(each.column != sense.column for each in groups[-1]):
            groups[-1].append(sense)
        else:
            groups.append([sense])
        previous_end = mention.end
    return groups


def _check_kept(
    clause: Clause, named: list[_Named], mentions: Mentions, context: Context
) -> Iterator[Finding]:
    by_column: dict[tuple[ColumnKey, bool], list[Sense]] = {}
    for _, sense in named:
        by_column.setdefault((sense.column, sense.negated), []).append(sense)
    excepts = bool(clause.of_kind("except"))
    for (column, negated), senses in by_column.items():
        values = tuple(dict.fromkeys(value for each in senses for value in each.values))
        strength = max(each.strength for each in senses)
        sense = Sense(column, values, strength, negated)
        mode = "only"
        if clause.mode == "include" and not (negated and excepts):
            mode = "some" if negated or strength == HINT else "include"
        elif clause.mode == "describe" and not negated:
            both = len(values) > 1 and (clause.says("both|all|as well as|together|combined|alike") or isinstance(values[0], bool))
            mode = "include" if both or (clause.gloss_of and clause.gloss_of.says("all|every")) else mode
        # Each value may reach a different part of the result.
        parts = senses if mode == "include" else [sense]
        finding = worst(_check([each], mode, clause, mentions, context) for each in parts)
        if finding.status == "contradicted" and mode == "only":
            finding = _reconsidered(finding, sense, clause, named, mentions, context)
        if clause.mode == "describe" and not negated and not _describes_rows(clause, named, context):
            finding = judged(None, "filter", f"what it says of {context.name(column)} was not understood")
            if not any(each.end < len(clause.tokens) and each.start < 3 for each, _ in named):
                continue
        if finding.status != "not_checkable" or clause.mode != "describe" or strength == EXACT:
            yield finding


def _describes_rows(clause: Clause, named: list[_Named], context: Context) -> bool:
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
        return verbs[0] < first and bool(subject & set(content(named[0][1].column[1])))
    unknown = [t for t in clause.tokens if t.kind == "word" and not t.used and t.text not in english.FUNCTION_WORDS and t.root not in context.known_words]
    return len(unknown) <= (named[0][1].strength == EXACT)


def _reconsidered(
    finding: Finding, sense: Sense, clause: Clause, named: list[_Named], mentions: Mentions, context: Context
) -> Finding:
    """Readings under which a failed "only" was never claimed."""
    others = [each for _, each in named if each.column != sense.column]
    if others and clause.says("or"):
        senses = [each for _, each in named]
        rows = _row_set(senses)
        either = replace(rows, contains=lambda row: any(_matches(s, row[s.column]) for s in senses))
        if (found := check_rows(either, "only", clause, mentions.tables, context)).status == "supported":
            return found
    if clause.mode == "describe" and not sense.negated:
        several = len(context.measures) > 1 and len(sense.values) > 1
        singles = [replace(sense, values=(value,)) for value in sense.values] if several else []
        checks = [_check([each], "only", clause, mentions, context) for each in singles]
        if checks and any(each.status == "supported" for each in checks):
            return _check([sense], "include", clause, mentions, context)
        if sense.strength < EXACT and sense.column not in context.filtered:
            return replace(finding, status="not_checkable")
    return finding


def _check(senses: list[Sense], mode: str, clause: Clause, mentions: Mentions, context: Context) -> Finding:
    finding = check_rows(_row_set(senses), mode, clause, mentions.tables, context)
    guessed = any(each.strength == HINT and each.column not in context.filtered for each in senses)
    unexplained = context.filtered - {b.column for m in context.measures for b in m.bounds} - context.claimed
    if guessed and finding.status == "contradicted" and unexplained and mode == "only":
        return replace(finding, status="not_checkable")
    return finding


def _row_set(senses: list[Sense]) -> RowSet:
    def contains(row: Row) -> bool:
        return all(_matches(each, row[each.column]) for each in senses)

    named = tuple((each.column, value) for each in senses for value in each.values)
    exact = not any(each.negated or each.strength == HINT for each in senses)
    return RowSet(tuple(dict.fromkeys(each.column for each in senses)), contains, named, exact)


def _matches(sense: Sense, value: Any) -> bool:
    return any(_same(each, value) for each in sense.values) != sense.negated


def _same(named: Any, value: Any) -> bool:
    if named is None or value is None:
        return named is value
    if isinstance(named, bool) or isinstance(value, bool):
        return truth(named) is truth(value)
    return str(named).lower() == str(value).lower()


def _check_unfiltered(
    clause: Clause, mentions: Mentions, named: list[Sense], context: Context
) -> Iterator[Finding]:
    """"All channels", "regardless of status", "no filter on region", "no reason is excluded"."""
    open_ended = clause.mode == "any" or (clause.mode == "include" and clause.denied and not named)
    if clause.mode == "exclude":
        return
    last_end = None
    for thing in mentions.things:
        leads = {clause.word(thing.start - n) for n in (1, 2, 3)}
        listed = last_end is not None and thing.start - last_end <= 2
        if not (open_ended or listed or _follows_universal(clause, thing.start)):
            continue
        keys = [key for key in thing.columns if _is_category(key, context) or (open_ended and not is_temporal(context.column(key)))]
        keys = [key for key in keys if key[0] in context.effects.relations] or keys
        if not keys or any(clause.tokens[n].used for n in range(thing.start, thing.end)) or "each" in leads:
            continue
        near = [key for key in keys if key[0] in mentions.tables] or keys
        key = min(near, key=lambda each: each not in context.filtered)
        last_end = thing.end
        for token in clause.tokens[thing.start : thing.end]:
            token.used = True
        spared = [each for each in named if each.column == key and each.negated]
        rows = _row_set(spared) if spared else RowSet((key,), lambda _: True)
        if spared or not any(each.column == key for each in named) or clause.mode != "only":
            yield check_rows(replace(rows, exact=True), "include", clause, mentions.tables, context)
    if last_end is None and not named:
        yield from _check_everything(clause, mentions, open_ended, context)


def _follows_universal(clause: Clause, start: int) -> bool:
    for index in range(start - 1, max(-1, start - 4), -1):
        if clause.word(index) in ("all", "every", "any", "both"):
            return True
        if clause.word(index) in english.PREPOSITIONS - {"of"} or clause.tokens[index].kind != "word":
            return False
    return False


def _is_category(key: ColumnKey, context: Context) -> bool:
    column = context.column(key)
    return bool(column.accepted_values) or not (is_numeric(column) or is_temporal(column) or is_flag(column))


def _check_everything(
    clause: Clause, mentions: Mentions, open_ended: bool, context: Context
) -> Iterator[Finding]:
    """"All accounts are included" and "no filters were applied" name no column."""
    if clause.of_kind("sql", "limit") or clause.says("once|date|time|period"):
        return
    universal = [each for each in mentions.things if each.tables and clause.word(each.start - 1) in ("all", "every")]
    nothing = open_ended and clause.denied and not clause.says("other|further|additional|else|extra")
    if not (nothing or (universal and clause.verb is not None and clause.mode != "only")):
        return
    tables = {table for each in universal for table in each.tables} or mentions.tables
    unknown = [t for t in clause.tokens if t.kind == "word" and t.text not in english.FUNCTION_WORDS and t.root not in context.known_words]
    if unknown and nothing:
        return
    dated = {bounds.column for each in context.measures for bounds in each.bounds}
    hits = sorted(key for key in context.filtered - dated if not tables or key[0] in tables)
    if not hits:
        yield judged(True, "filter", "nothing but the period filters them")
    elif nothing or not (set(hits) <= context.claimed or clause is not context.sole_clause):
        evidence = next(test for each in context.measures for test in each.filters.tests(hits[0]))
        yield judged(False, "filter", f"the SQL filters on {context.name(hits[0])}", evidence)
