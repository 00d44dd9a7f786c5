"""Claims that something is deducted from the figure, included in it, or left out of it."""

import re
from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness import english
from ledgerbench_adapter.grading.faithfulness.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.context import Context, Finding, judged
from ledgerbench_adapter.grading.faithfulness.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.vocabulary import content
from ledgerbench_adapter.language.roots import root
from ledgerbench_adapter.language.synonyms import synonym_roots
from ledgerbench_adapter.language.words import words
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.filters import is_numeric
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_PARTS = {root(word) for word in "tax vat discount fee refund shipping interest tip surcharge".split()}
_PART_CUES = re.compile(
    r"\b(?:(?P<deducted>less|minus|net of|after)|(?P<absent>before|excluding|excludes|gross of|without"
    r"|exclusive of|not including|pre)|(?P<added>plus|including|includes|inclusive of|with))\b"
)
_ENDS = {"from", "in", "on", "for", "by", "when", "at", "during", "that", "which", "to", "against"}


def check_deductions(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    cues = clause.of_kind("deduct", "before") + clause.find("after")
    if cues:
        cue = cues[0]
        deducts = clause.tokens[cue].kind != "before"
        verbs = [n for n in clause.of_kind("deduct") if n > cue]
        claimed = "deducted" if deducts != clause.negated_at(cue) else "not deducted"
        targets = _targets(clause, cue, mentions)
        if not targets and clause.tokens[cue].kind == "deduct" and clause.denied:
            negative = [each for each in context.measures if each.sign < 0]
            reason = f"the SQL subtracts {negative[0] if negative else 'nothing'}"
            yield judged(not negative, "measure", reason, *negative[:1])
        if clause.tokens[cue].kind != "deduct":
            targets = [each for each in targets if verbs or clause.word(cue) == "gross of" or _is_part(each, clause, mentions, context) or _is_other_table(each, mentions, context)]
    elif clause.mode in ("exclude", "include") and clause.verb is not None:
        claimed = "left out" if clause.mode == "exclude" else "included"
        taken = [each.start for each in mentions.values]
        targets = [] if taken or clause.of_kind("limit", "sql", "period") else _targets(clause, clause.verb, mentions)
        targets = [each for each in targets if _is_part(each, clause, mentions, context)]
    else:
        return
    for target in targets:
        if finding := _check(target, claimed, clause, mentions, context):
            for index in target:
                clause.tokens[index].used = True
            mentions.values[:] = [each for each in mentions.values if each.start not in target]
            yield finding
    if cues and targets and claimed == "not deducted" and clause.mode == "exclude":
        clause.mode = "describe"


def _targets(clause: Clause, cue: int, mentions: Mentions) -> list[list[int]]:
    """The words of each thing that the cue governs."""
    before, after = clause.word(cue - 1), clause.word(cue + 1)
    word = clause.word(cue)
    passive = (
        clause.passive
        if cue == clause.verb
        else not word.endswith(("of", "less", "minus", "ing", "before", "after")) and after != "by" and (before in (*english.AUXILIARIES, "not", "then", "also") and clause.word(0) not in ("i", "we") and not (before == "not" and clause.word(cue - 2) in ("do", "does", "did")) or after in ("", "from") or word in ("reduce", "reduces") and not clause.word(cue + 1) == "by")
    )
    span = range(cue) if passive else range(cue + 1, len(clause.tokens))
    found: list[list[int]] = [[]]
    for index in span:
        token = clause.tokens[index]
        if token.text in _ENDS and found[-1]:
            break
        if token.text in ("and", "or", ",", "nor") or token.kind == "deduct":
            found.append([])
        elif token.kind in ("word", "name") and token.text not in english.FUNCTION_WORDS and not token.used:
            found[-1].append(index)
    named = {n for each in mentions.values + mentions.things for n in range(each.start, each.end)}
    return [each for each in found if any(n in named or clause.tokens[n].root not in english.GENERIC for n in each)]


def _is_other_table(target: list[int], mentions: Mentions, context: Context) -> bool:
    own = {each for measure in context.measures if measure.sign > 0 for each in measure.own_relations}
    return any(
        thing.start == target[0] and thing.end > target[-1] and thing.tables and not own.intersection(thing.tables)
        for thing in mentions.things
    )


def _is_part(target: list[int], clause: Clause, mentions: Mentions, context: Context) -> bool:
    """Whether it is an amount that a figure can be made of, not a kind of row."""
    if any(clause.tokens[index].root in _PARTS for index in target):
        return not any(t in m.own_relations and m.sign > 0 for each in mentions.things if each.start in target for t in each.tables for m in context.measures)
    return any(
        thing.start in target and thing.end > target[-1] and not thing.tables and thing.columns and all(is_numeric(context.column(key)) for key in thing.columns)
        for thing in mentions.things
    ) and any(clause.tokens[n].root not in english.GENERIC for n in target)


def _check(
    target: list[int], claimed: str, clause: Clause, mentions: Mentions, context: Context
) -> Finding | None:
    said = {word for index in target for word in content(clause.word(index))}
    said = said - english.GENERIC or said
    senses = [each.sense for each in mentions.values if each.start in target and each.sense]
    signs = {each.sign for each in context.measures if _is_of(each, said, context)}
    actual = None
    for sense in senses:
        if sense.column[1] and not signs:
            row = {sense.column: sense.values[0]}
            reading = [each for each in context.measures if sense.column in each.filters.columns]
            signs = {each.sign for each in reading if each.filters.admits(row) is not False}
            if reading and not signs:
                # "Net of cancellations" may mean that those rows are left out.
                actual = "dropped"
            elif signs == {1, -1} and not any(each.sign > 0 and each.filters.admits(row) for each in reading):
                signs = {-1}
            context.claimed.add(sense.column)
    if -1 in signs:
        actual = "deducted"
    elif signs:
        actual = "added"
    actual = actual or next(filter(None, (_described(key, said, context) for key in sorted(context.measured))), None)
    name = " ".join(clause.word(index) for index in target)
    first = next((each for each in context.measures if each.sign < 0), None) or next(iter(context.measures), None)
    if actual is None:
        signed = any(re.search(r"negative|signed", context.column(key).description.lower()) for key in context.measured)
        netted = any("net" in key[1].split("_") for key in context.measured)
        unexplained = any(each.sign < 0 for each in context.measures) and not said & context.known_words and not any((w,) in context.vocabulary.tables for w in said)
        holds = {"deducted": None if netted or unexplained else False, "not deducted": None if unexplained else True, "left out": True, "included": None}[claimed]
        if signed and senses and claimed in ("deducted", "not deducted"):
            holds = claimed == "deducted"
        apart = any(key not in context.measured for each in mentions.things if each.start in target for key in each.columns)
        if claimed == "included" and apart and not any("total" in key[1] or "gross" in key[1] for key in context.measured):
            holds = False
        if claimed == "left out" and not apart and not mentions.tables:
            holds = None
        return judged(holds, "measure", f"nothing in the SQL adds or subtracts {name}", first)
    accepted = {
        "deducted": ("deducted", "dropped"),
        "not deducted": ("added", "absent", "dropped"),
        "left out": ("absent", "deducted", "dropped"),
        "included": ("added", "deducted"),
    }[claimed]
    if claimed == "deducted" and actual == "absent" and said & {"tax", "vat"}:
        actual = "deducted"
    if claimed == "not deducted" and actual == "added" and clause.of_kind("before") and said & {"tax", "vat", "ship"}:
        accepted = ("absent",)
    return judged(actual in accepted, "measure", f"in the SQL's figure, {name} is {actual}", first)


def _is_of(measure: Measure, said: set[str], context: Context) -> bool:
    own = {word for key in measure.columns for word in content(key[1])}
    if measure.sign < 0:
        own |= {word for each in measure.own_relations for word in context.nouns(each)}
        own |= {word for key in measure.columns for word in content(context.column(key).description)[:3]}
        said = said | {p[0] for word in said for p in synonym_roots((word,)) if len(p) == 1}
    return bool(said & own) and not any(_described(key, said, context) for key in measure.columns if "net" in key[1] or "ex" in key[1].split("_"))


def _described(key: ColumnKey, said: set[str], context: Context, depth: int = 0) -> str | None:
    """What a column's description says of a part, as in "subtotal less discount plus fees"."""
    text = f"{key[1].replace('_', ' ')}. {context.column(key).description.lower()}"
    cues = list(_PART_CUES.finditer(text))
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        governed = re.split(r"[.;]", text[cue.end() : following.start() if following else None])[0]
        if said & set(content(governed)):
            return cue.lastgroup
    relation = context.project.relations.get(key[0])
    names = [word for word in re.findall(r"\w+", context.column(key).description.lower()) if word != key[1]]
    sources = [name for name in names if relation and relation.column(name) and (len(words(name)) > 1 or names[0] == name)]
    if sources and depth < 2:
        return _described((key[0], sources[0]), said, context, depth + 1)
    return None
