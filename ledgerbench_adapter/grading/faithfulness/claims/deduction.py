"""Claims that something is deducted from the figure, included in it, or left out of it."""

from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.claims.column import is_amount
from ledgerbench_adapter.grading.faithfulness.claims.treatments import (
    holds_unseen,
    treatment_of,
    writes_a_minus,
)
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mention, Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content
from ledgerbench_adapter.language.roots import root_set
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_ACCEPTED = {
    "deducted": ("deducted", "dropped"),
    "not deducted": ("added", "absent", "dropped"),
    "left out": ("absent", "deducted", "dropped"),
    "included": ("added", "deducted"),
}
_SUBTRACTS = r"nett(?:ed|ing)(?: off| against)|subtract\w*|deduct\w*|offset"
_HAS_NO_EFFECT = (
    r"ignor\w+|disregard\w+|no (?:effect|impact|bearing)|factored in|taken into account"
)
_ON_TOP = root_set("surcharge shipping tip")
_TAXES = {"tax", "vat"}
_ADDS = r"plus|(?<=are )added(?! up| together)|(?<=is )added(?! up| together)|on top of"
_ENDS = {"from", "in", "on", "for", "by", "when", "at", "during", "that", "which", "to", "against"}
_ENDS |= {"off"}


def check_deductions(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    if clause.says("as (?:a )?negatives?"):
        negates = writes_a_minus(context) or any(each.sign < 0 for each in context.measures)
        clause.use(0, len(clause.tokens))
        reason = f"the SQL negates {'some' if negates else 'no'} amounts"
        yield judged(negates != clause.denied or None, "measure", reason)
        return
    yield from _check_prefixed(clause, mentions, context)
    cues = clause.of_kind("deduct", "before") + clause.find("after")
    cues = [each for each in cues if clause.word(each) != "pre"]
    if mentions.values and clause.says("(?:of|from|in) the deductions?"):
        return
    if cues:
        deducts = clause.tokens[cues[0]].kind != "before"
        claimed = "deducted" if deducts != clause.negated_at(cues[0]) else "not deducted"
        targets = _amounts(clause, cues[0], mentions, context)
    elif targets := _denied_parts(clause, mentions, context):
        claimed = "left out"
    elif adds := clause.find(_ADDS):
        yield from _check_addends(clause, adds[0], mentions, context)
        return
    elif clause.mode in ("exclude", "include") and clause.verb is not None:
        if (
            mentions.values
            or clause.of_kind("limit", "sql", "period")
            or clause.says("of all|of any")
            or any(_is_category(each, context) for each in mentions.things)
        ):
            return
        claimed = "left out" if clause.mode == "exclude" else "included"
        targets = _targets(clause, clause.verb, mentions)
        targets = [each for each in targets if _is_part(each, clause, mentions, context)]
        # What another table holds was never in the figure, so taking it out is a subtraction.
        is_apart = all(_is_other_table(each, mentions, context) for each in targets)
        if targets and is_apart and clause.says(r"(?:tak\w+|took)(?: \w+){0,3} out"):
            claimed = "not deducted" if clause.denied else "deducted"
    else:
        return
    if not targets and clause.denied and clause.of_kind("deduct"):
        negative = [each for each in context.measures if each.sign < 0]
        reason = f"the SQL subtracts {negative[0] if negative else 'nothing'}"
        yield judged(not negative, "measure", reason, *negative[:1])
    for target in targets:
        yield _check(target, claimed, clause, mentions, context)
        # "Less approved refunds" also says which refunds, and that is left to the filter checks.
        qualified = any(each.tables and each.start in target[1:] for each in mentions.things)
        qualified &= any(each.sign < 0 for each in context.measures)
        if qualified and claimed == "deducted" and not clause.says("also|too|as well"):
            continue
        clause.use(target[0], target[-1] + 1)
        mentions.values[:] = [each for each in mentions.values if each.start not in target]
    if targets and claimed == "not deducted" and clause.mode == "exclude" and clause.verb is None:
        clause.mode = "describe"


def _denied_parts(clause: Clause, mentions: Mentions, context: Context) -> list[list[int]]:
    """As in "without the surcharge", "no tax" and "tips are not added"."""
    if clause.verb is not None or mentions.values or clause.of_kind("limit", "sql", "period"):
        return []
    cues = clause.find(r"without|^no|(?:not|\w+n't) (?:add|added)")
    if not cues or clause.says("filter\\w*|conver\\w+|adjust\\w+|minimum|threshold|up|together"):
        return []
    cue = cues[0] + (clause.word(cues[0] + 1) in ("add", "added"))
    return [
        each
        for each in _targets(clause, cue, mentions)
        if _is_part(each, clause, mentions, context)
    ]


def _check_prefixed(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """ "Pre-tax" speaks of one word, whatever the rest of its clause deducts."""
    for cue in clause.find(r"pre(?= \w)"):
        if _is_part([cue + 1], clause, mentions, context):
            claimed = "deducted" if clause.negated_at(cue) else "not deducted"
            yield _check([cue + 1], claimed, clause, mentions, context)
            clause.use(cue, cue + 2)


def check_signs(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """As in "credits are positive and debits negative"."""
    signs = clause.find(r"(?:positive|negative)(?! \w)|positive(?= and)|negative(?= and)")
    if (
        not signs
        or clause.denied
        or clause.mode == "exclude"
        or all(e.sign > 0 for e in context.measures)
    ):
        return
    for index in signs:
        subject = next((n for n in range(index - 1, -1, -1) if clause.tokens[n].is_content), index)
        senses = [each.sense for each in mentions.values if each.end == subject + 1 and each.sense]
        actual = treatment_of(
            {clause.tokens[subject].root} - english.GENERIC, senses, False, context
        )
        if actual in ("added", "deducted") and not clause.says("with|where|whose|when|if"):
            clause.use(subject, index + 1)
            holds = (actual == "added") == (clause.word(index) == "positive")
            yield judged(
                holds, "measure", f"in the SQL's figure, {clause.word(subject)} is {actual}"
            )


def _is_category(thing: Mention, context: Context) -> bool:
    """ "Fee types" are kinds of row, though a fee is an amount."""
    listed = any(context.column(key).accepted_values for key in thing.columns)
    return listed and thing.end - thing.start > 1


def _check_addends(
    clause: Clause, cue: int, mentions: Mentions, context: Context
) -> Iterator[Finding]:
    """As in "rent plus fees" and "fees are added to the rent"."""
    if clause.mode not in ("describe", "include") or any(e.counts for e in context.measures):
        return
    for target in _targets(clause, cue, mentions):
        named = [each for each in mentions.things if each.start in target and each.end > target[-1]]
        said = {word for index in target for word in content(clause.word(index))} - english.GENERIC
        named = named or _amounts_called(said, target, context)
        is_amount = _is_part(target, clause, Mentions([], named), context)
        is_rows = any(each.start in target for each in mentions.values)
        if is_rows or not (is_amount or any(each.tables for each in named)):
            continue
        said = _words_of_an_unmeasured_amount(said, context) or said
        actual = treatment_of(said, [], False, context)
        tables = {table for each in named for table in each.tables}
        about = {w for key in context.measured for w in content(context.column(key).description)}
        holds = None if actual is None else actual == "added"
        if holds is None and not said & about and tables.isdisjoint(context.effects.relations):
            holds = False if tables else holds_unseen("included", said, False, named, context)
        if holds is not None:
            name = " ".join(map(clause.word, target))
            clause.use(target[0], target[-1] + 1)
            reason = f"in the SQL's figure, {name} is {actual or 'absent'}"
            yield judged(holds, "measure", reason, *context.measures[:1])


def _amounts_called(said: set[str], target: list[int], context: Context) -> list[Mention]:
    """ "Tolls" is short for `toll_cost`."""
    keys = tuple(
        key
        for phrase, keys in context.vocabulary.columns.items()
        if said and said.issubset(phrase)
        for key in keys
        if key[0] in context.effects.relations
    )
    return [Mention(target[0], target[-1] + 1, columns=keys)] if keys else []


def _things_in(
    target: list[int], clause: Clause, mentions: Mentions, context: Context
) -> list[Mention]:
    """Failing a whole name, a charge that the word is short for: "fuel" for `fuel_surcharge`."""
    if named := [each for each in mentions.things if each.start in target]:
        return named
    short = _amounts_called({clause.tokens[index].root for index in target}, target, context)
    return [each for each in short if all(_is_an_addend(key, context) for key in each.columns)]


def _is_an_addend(key: ColumnKey, context: Context) -> bool:
    """A charge, or one of two amounts named alike, as `sold_units` and `lost_units` are."""
    name = content(key[1])
    if english.PARTS.intersection(name):
        return True
    alike = {other for other in context.measured if content(other[1])[1:] == name[1:]}
    return len(name) > 1 and bool(alike - {key})


def _amounts(clause: Clause, cue: int, mentions: Mentions, context: Context) -> list[list[int]]:
    """After "before" or "after", only an amount is one: "before summing" deducts nothing."""
    targets = _targets(clause, cue, mentions)
    if clause.of_kind("deduct") or clause.word(cue) == "gross of":
        return targets
    return [
        each
        for each in targets
        if _is_part(each, clause, mentions, context) or _is_other_table(each, mentions, context)
    ]


def _follows_its_object(clause: Clause, cue: int) -> bool:
    if cue == clause.verb:
        return clause.passive
    before, word, after = (clause.word(cue + step) for step in (-1, 0, 1))
    if word == "added":
        return True
    if (
        word in ("plus", "on", "ex", "pre")
        or after == "by"
        or word.endswith(("of", "less", "minus", "ing", "before", "after"))
    ):
        return False
    if after in ("", "from") or word in ("reduce", "reduces", "off"):
        return True
    is_active = clause.word(0) in ("i", "we") or clause.word(cue - 2) in ("do", "does", "did")
    return not is_active and before in (*english.AUXILIARIES, "not", "then", "also")


def _targets(clause: Clause, cue: int, mentions: Mentions) -> list[list[int]]:
    """The words of each thing that the cue governs."""
    found: list[list[int]] = [[]]
    for index in (
        range(cue) if _follows_its_object(clause, cue) else range(cue + 1, len(clause.tokens))
    ):
        token = clause.tokens[index]
        is_main_verb = index > cue and token.text in english.AUXILIARIES
        if (token.text in _ENDS or is_main_verb or token.kind == "except") and found[-1]:
            break
        if token.text in ("and", "or", ",", "nor") or token.kind == "deduct":
            found.append([])
        elif (token.is_content or token.kind == "name") and not token.used:
            found[-1].append(index)
    named = {n for each in mentions.values + mentions.things for n in range(each.start, each.end)}
    return [
        each
        for each in found
        if any(n in named or clause.tokens[n].root not in english.GENERIC for n in each)
    ]


def _is_other_table(target: list[int], mentions: Mentions, context: Context) -> bool:
    own = {
        each for measure in context.measures if measure.sign > 0 for each in measure.own_relations
    }
    return any(
        thing.start == target[0]
        and thing.end > target[-1]
        and thing.tables
        and not own.intersection(thing.tables)
        for thing in mentions.things
    )


def _is_part(target: list[int], clause: Clause, mentions: Mentions, context: Context) -> bool:
    """Whether it is an amount that a figure can be made of, not a kind of row."""
    if clause.word(target[-1]) in ("date", "dates"):
        return False
    if any(clause.tokens[index].root in english.PARTS for index in target):
        return not any(
            t in m.own_relations and m.sign > 0
            for each in mentions.things
            if each.start in target
            for t in each.tables
            for m in context.measures
        )
    return any(
        thing.start in target
        and thing.end > target[-1]
        and not thing.tables
        and thing.columns
        and all(is_amount(key, context) for key in thing.columns)
        for thing in _things_in(target, clause, mentions, context)
    ) and any(clause.tokens[n].root not in english.GENERIC for n in target)


def _check(
    target: list[int], claimed: str, clause: Clause, mentions: Mentions, context: Context
) -> Finding:
    said = {word for index in target for word in content(clause.word(index))}
    own = _words_of_an_unmeasured_amount(said, context)
    said = said - english.GENERIC or said
    said |= _TAXES if said & _TAXES else set()
    senses = [each.sense for each in mentions.values if each.start in target and each.sense]
    name = " ".join(map(clause.word, target))
    evidence = min(context.measures, key=lambda each: each.sign, default=None)
    is_other = _names_another_amount(target, mentions, context)
    said = said if senses else own or said
    actual = treatment_of(said, senses, is_other, context)
    if actual is None:
        named = _things_in(target, clause, mentions, context)
        holds = holds_unseen(claimed, said, bool(senses), named, context)
        return judged(holds, "measure", f"nothing in the SQL adds or subtracts {name}", evidence)
    holds = actual in _ACCEPTED[claimed]
    # Rows that are filtered out make a figure "net of" them, but nothing has been subtracted.
    if (claimed, actual) == ("deducted", "dropped") and clause.says(_SUBTRACTS):
        holds = any(clause.word(index).endswith("ed") for index in target)
    if (claimed, actual) == ("left out", "deducted") and clause.says(_HAS_NO_EFFECT):
        holds = False
    if said & _ON_TOP and actual == "added" and not senses and clause.says("before|pre"):
        holds = False
    # A tax is added on top, so "net of tax" and "before tax" both mean "without it".
    if said & _TAXES and (claimed == "deducted" or clause.of_kind("before")):
        holds = (actual in ("absent", "deducted")) != clause.says("gross of")
    return judged(holds, "measure", f"in the SQL's figure, {name} is {actual}", evidence)


def _words_of_an_unmeasured_amount(said: set[str], context: Context) -> set[str]:
    """ "Expense reserves" are not `case_reserve`, where `expense_reserve` stands beside it."""
    measured = {word for _, name in context.measured for word in content(name)}
    names = (
        set(content(column.name)) - english.CURRENCIES.keys()
        for table in sorted(
            {table for table, _ in context.measured} & context.project.relations.keys()
        )
        for column in context.project.relations[table].columns
        if is_amount((table, column.name), context)
    )
    return next((each - measured for each in names if each <= said and each - measured), set())


def _names_another_amount(target: list[int], mentions: Mentions, context: Context) -> bool:
    """`freight_cost` is not deducted merely because some other cost is."""
    read = context.effects.relations
    return any(
        each.start in target and each.end - each.start > 1 and each.columns and not each.tables
        for each in mentions.things
        if not any(relation in read for relation, _ in each.columns)
    )
