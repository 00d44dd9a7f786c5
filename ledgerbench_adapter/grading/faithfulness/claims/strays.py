"""Words that would narrow the rows down, but that nothing in the project explains."""

from ledgerbench_adapter.grading.faithfulness.claims.upstream import check_upstream
from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import metric_words
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import HINT, content
from ledgerbench_adapter.language.numbers import SMALL_NUMBERS
from ledgerbench_adapter.project.model import Column
from ledgerbench_adapter.sql.effects.filters import OTHER, is_flag, is_numeric
from ledgerbench_adapter.sql.effects.terms import ColumnKey, Term

_SEPARATORS = (",", "and", "or", "nor", "/", "&")
_BEFORE_A_VERB = english.word_set("to i we then is are was were be been")
_NARROWING = english.word_set("from with in for whose that who which where at on")
# More unknown words than this are a paraphrase, not the name of a filter.
_MAX_NAME_WORDS = 3


def find_strays(
    clause: Clause, mentions: Mentions, understood: bool, context: Context
) -> list[str]:
    """In "only paid wholesale bills", "wholesale" is one unless the project knows the word."""
    has_verb = clause.verb is not None or clause.tokens[0].kind == "none"
    restricts = clause.mode == "only" or (clause.mode in ("exclude", "include") and has_verb)
    if not restricts and not (understood and clause.mode == "describe"):
        return []
    valued = {index for each in mentions.values for index in range(each.start, each.end)}
    nouns = {n for each in mentions.things if each.tables for n in range(each.start, each.end)}
    used = context.filtered | (context.measured if clause.mode == "only" else set())
    spoken = [each for each in mentions.things if used.intersection(each.columns)]
    named = valued | nouns | {index for each in spoken for index in range(each.start, each.end)}
    own = {
        word for m in context.measures for each in m.own_relations for word in context.nouns(each)
    }
    named |= {index for index, token in enumerate(clause.tokens) if token.root in own}
    candidates = [
        index
        for index in _governed_span(clause, restricts)
        if (token := clause.tokens[index]).is_content and not token.used
        if index not in named and token.root not in english.GENERIC
        if not (
            token.root in english.SIZES
            and "limit" in (clause.previous or clause).kinds | clause.kinds
        )
        if token.text != "current" or clause.word(index + 1) not in ("status", "state")
        if not (token.root in english.HANDLING and _is_a_verb(clause, index))
        if not (token.root in english.PARTIES and clause.word(index + 1) in _NARROWING | {"based"})
        if token.text.isalpha()
        and not token.text.endswith("ly")
        and token.text not in SMALL_NUMBERS
    ]
    # That a loosely matched noun is kept says nothing of the kind of it that is named.
    guessed = {
        each.start
        for each in mentions.values
        if clause.mode == "include" and each.sense and each.sense.strength == HINT
        if isinstance(each.sense.values[0], str)
    }
    if valued or understood or clause.of_kind("limit", "sql", "period"):
        candidates = [
            index
            for index in candidates
            if not _is_known(clause.tokens[index].root, restricts and index + 1 in nouns, context)
            if _narrows(clause, index, valued, nouns, restricts) or index + 1 in guessed
        ]
    return [clause.word(index) for index in candidates]


def judge_strays(
    clause: Clause, words: list[str], spare: set[ColumnKey], context: Context
) -> Finding:
    """A filter is absent if every filter that the SQL has is known to be some other one."""
    if upstream := check_upstream(set(content(" ".join(words))), clause.mode, context):
        return upstream
    named = f'"{" ".join(words)}"'
    hidden = any(
        _is_structural(each) for measure in context.measures for each in measure.conditions
    )
    is_capitalised = all(each.written.istitle() for each in clause.tokens[1:] if each.text in words)
    if is_capitalised and clause.word(0) not in words:
        spare = {key for key in spare if _may_hold_names(context.column(key))}
    if len(words) <= _MAX_NAME_WORDS and (unused := _unused_column(words, clause, context)):
        return judged(False, "filter", f"nothing filters on {context.name(unused)}")
    merges = "dup" in named and any(each.unique_on or each.distinct for each in context.measures)
    if spare or hidden or merges or len(words) > _MAX_NAME_WORDS:
        return judged(None, "filter", f"nothing in the project or the SQL is called {named}")
    holds = None
    if clause.mode == "include":
        # The word may be a value that a list of kept values leaves out.
        listing = any(
            OTHER in each.filters.domain(key) and each.filters.admits({key: OTHER}) is not True
            for each in context.measures
            for key in context.filtered - context.dated
        )
        holds = None if listing or _may_name_an_amount(words, context) else True
    elif clause.mode == "only" or (clause.mode == "exclude" and clause.verb is not None):
        holds = None if any(token.used for token in clause.tokens) else False
    return judged(holds, "filter", f"the SQL has no filter on {named}")


def _may_name_an_amount(words: list[str], context: Context) -> bool:
    """An amount that is not summed is not included merely because nothing filters on it."""
    said = set(content(" ".join(words)))
    tables = filter(None, (context.project.relations.get(table) for table, _ in context.measured))
    return any(
        is_numeric(column) and said.intersection(content(f"{column.name} {column.description}"))
        for table in tables
        for column in table.columns
        if (table.id, column.name) not in context.measured
    )


def _is_a_verb(clause: Clause, index: int) -> bool:
    return clause.word(index - 1) in _BEFORE_A_VERB or clause.word(index + 1) in english.DETERMINERS


def _may_hold_names(column: Column) -> bool:
    """A proper name may stand for a code, but not for a flag or for a plain word."""
    is_plain = all(each.islower() and len(each) > 3 for each in column.accepted_values)
    return not is_flag(column) and not (column.accepted_values and is_plain)


def _unused_column(words: list[str], clause: Clause, context: Context) -> ColumnKey | None:
    """ "Loyalty members only" needs `loyalty_level`, if nothing else is about loyalty."""
    said = content(words[0])
    if clause.mode != "only" or not said or said[0] in context.question_words:
        return None
    if any(
        said[0] in content(f"{key[1]} {context.column(key).description}") for key in context.used
    ):
        return None
    if any(said[0] in context.nouns(each) for each in context.effects.relations):
        return None
    keys = (key for keys in context.vocabulary.spelt.values() for key in keys)
    named = (
        key for key in keys if content(key[1])[:1] == said and key[0] in context.effects.relations
    )
    return next((key for key in named if context.column(key).accepted_values), None)


def _is_structural(condition: Term) -> bool:
    """Whether it filters through a subquery, an outer join, a rank or an aggregate."""
    joins = condition.op not in ("eq", "matched") and any(not f.name for f in condition.fields)
    return joins or condition.has("aggregate") or condition.has("rank")


def _governed_span(clause: Clause, restricts: bool) -> range:
    if start := clause.defines_at():
        return range(start, len(clause.tokens))
    if clause.says("(?:i|we) treated") and (complements := clause.find("as")):
        return range(complements[0], len(clause.tokens))
    if not restricts or clause.verb is None:
        return range(len(clause.tokens))
    return range(clause.verb) if clause.passive else range(clause.verb + 1, len(clause.tokens))


def _is_known(word: str, qualifies_noun: bool, context: Context) -> bool:
    # "Coupon orders" needs a filter, even where the table has a column about coupons.
    if qualifies_noun and (word,) not in context.vocabulary.tables:
        columns = [key for keys in context.vocabulary.columns.values() for key in keys]
        about = {key for key in columns if word in content(key[1])}
        if about and not about & context.used:
            return word in context.question_words
    return word in context.known_words or word in metric_words(context.project)


def _narrows(
    clause: Clause, index: int, valued: set[int], nouns: set[int], restricts: bool
) -> bool:
    before, word, after = (clause.word(index + step) for step in (-1, 0, 1))
    is_verb = after in english.PREPOSITIONS and before not in _SEPARATORS
    if is_verb or (index - 1 in valued and index + 1 not in nouns):
        return False
    if index + 1 in nouns:
        # An opening verb, as in "Uses loans", describes nothing.
        return restricts or not (before in ("i", "we") or word.endswith(("s", "ing", "ed")))
    if after in _SEPARATORS and valued.intersection(range(index, index + 4)):
        return True
    if restricts and before in _SEPARATORS and valued.intersection(range(index - 4, index)):
        return True
    lead = index - 1 - (before in english.DETERMINERS | english.AUXILIARIES)
    qualifies = clause.word(lead) in _NARROWING and lead - 1 in nouns | valued
    # In "awaiting a decision", the noun only completes the state.
    qualifies &= not (lead - 1 in valued and clause.word(lead - 1).endswith("ing"))
    is_head = not valued.intersection(range(index, index + 3))
    return qualifies and is_head and (restricts or clause.tokens[index].written[:1].isupper())
