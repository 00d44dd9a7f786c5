"""What the SQL's figure does with an amount: adds it, deducts it, or leaves it out."""

import re

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mention
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import Sense, content
from ledgerbench_adapter.language.synonyms import synonym_roots
from ledgerbench_adapter.language.words import words
from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.terms import ColumnKey

_PART_CUES = re.compile(
    r"\b(?:(?P<deducted>less|minus|net of|after)|(?P<absent>before|excluding|excludes"
    r"|gross of|without"
    r"|exclusive of|not including|pre)"
    r"|(?P<added>plus|including|includes|inclusive of|with(?= tax| vat)))\b"
)


def treatment_of(
    said: set[str], senses: list[Sense], is_other: bool, context: Context
) -> str | None:
    """`deducted`, `added`, `absent`, or `dropped` where such rows are filtered out."""
    measures = [each for each in context.measures if _is_of(each, said, context) and not is_other]
    named = [each for each in measures if any(said & set(content(n)) for _, n in each.columns)]
    measures = named or measures
    row = {each.column: each.values[0] for each in senses if not each.negated}
    signs = {each.sign for each in measures if each.filters.admits(row) is not False}
    if measures and not signs:
        return "dropped" if row and all(each.sign > 0 for each in measures) else "absent"
    for sense in senses:
        reading = [each for each in context.measures if sense.column in each.filters.columns]
        if reading and not signs:
            context.claimed.add(sense.column)
            row = {sense.column: sense.values[0]}
            signs = {each.sign for each in reading if each.filters.admits(row) is not False}
            if not signs:
                return "dropped"
    if signs:
        return "deducted" if -1 in signs else "added"
    # A count has no amount of its own, so the amount meant is the one that it filters on.
    counts = all(each.counts for each in context.measures)
    keys = sorted(context.filtered if counts else context.measured)
    described = (_described(key, said, context) for key in keys)
    return next(filter(None, described), None)


def holds_unseen(
    claimed: str, said: set[str], is_value: bool, named: list[Mention], context: Context
) -> bool | None:
    """Where neither the SQL nor a description mentions the thing."""
    words_measured = {word for _, name in context.measured for word in name.split("_")}
    if claimed == "left out":
        return True if named else None
    if claimed == "included":
        apart = any(each.columns for each in named) and not words_measured & {"total", "gross"}
        return False if apart else None
    descriptions = " ".join(context.column(key).description for key in context.measured).lower()
    if is_value and re.search("negative|signed", descriptions):
        return claimed == "deducted"
    if said & set(content(descriptions)) and writes_a_minus(context):
        return claimed == "deducted"
    is_known = bool(named or said & context.known_words)
    if not is_known and any(each.sign < 0 for each in context.measures):
        return None
    # A bare `net_amount` may be net of anything, but a described one is net of what it says.
    is_apart = bool(descriptions.strip()) and any(each.tables for each in named)
    is_apart &= said.isdisjoint(content(descriptions))
    may_be_net = "net" in words_measured and not is_apart
    return True if claimed == "not deducted" else None if may_be_net else False


def writes_a_minus(context: Context) -> bool:
    """As a query does that turns "(12.00)" into a negative number."""
    values = (value for each in context.measures for value in each.values)
    return any(part.op == "constant" and part.value == "-" for v in values for part in v.walk())


def _is_of(measure: Measure, said: set[str], context: Context) -> bool:
    own = {word for key in measure.columns for word in content(key[1])}
    if measure.sign < 0:
        own |= {word for each in measure.own_relations for word in context.nouns(each)}
        own |= {
            word for key in measure.columns for word in content(context.column(key).description)[:3]
        }
        said = said | {p[0] for word in said for p in synonym_roots((word,)) if len(p) == 1}
    return bool(said & own) and not any(
        _described(key, said, context)
        for key in measure.columns
        if "net" in key[1] or "ex" in key[1].split("_")
    )


def _described(key: ColumnKey, said: set[str], context: Context, depth: int = 0) -> str | None:
    """What a column's description says of a part, as in "subtotal less discount plus fees"."""
    text = f"{key[1].replace('_', ' ')}. {context.column(key).description.lower()}"
    cues = list(_PART_CUES.finditer(text))
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        governed = re.split(r"[.;]", text[cue.end() : following.start() if following else None])[0]
        if said & set(content(governed)):
            return cue.lastgroup
    if cues and cues[0][0] in ("plus", "less", "minus"):
        first_term = re.split(r"[.;]", text[: cues[0].start()])[-1]
        if said & set(content(first_term)):
            return "added"
    relation = context.project.relations.get(key[0])
    names = [
        word
        for word in re.findall(r"\w+", context.column(key).description.lower())
        if word != key[1]
    ]
    sources = [
        name
        for name in names
        if relation and relation.column(name) and (len(words(name)) > 1 or names[0] == name)
    ]
    if sources and depth < 2:
        return _described((key[0], sources[0]), said, context, depth + 1)
    return None
