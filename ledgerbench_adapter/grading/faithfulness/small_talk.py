"""Whether a clause that no check reads is a claim all the same."""

from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import VERBS, Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import HINT

_DONE = (
    r"(?:i|we)(?: ?'ve| have| also| then)* (?!assumed|followed|noticed|hoped|expected|need)"
    r"(?:\w+ed|took|went|made|kept|left|put|set|chose|split)"
    r"|(?:is|are|was|were|been|gets?) (?:\w+ly )?(?:\w{3,}ed|taken|split|spread|set|put|drawn)"
    r"|^(?:this|it|that|the (?:figure|number|total|result)) (?:is|shows|gives|represents) the"
    r"|(?:is|was) enough|weight\w*|threshold|basis|clock"
)
_SETS_A_TERM = (
    r"^(?:(?:the|our|my|this) )?(?:\w+ )?(?:period|window|time ?frame|range|horizon|population"
    r"|cohort|scope) (?:used )?(?:is|was|covers|spans|runs) (?:the|our|last|this|from|over|peak)"
    r"|(?:is|are|was|were)(?: stated| shown| reported| given)? (?:at|on an?)(?: \w+){0,3}"
    r" (?:prices?|cost|value|par|rates?|basis|terms)"
)
_AS_ASKED = r"question|asked|requested|specified|given|stated|named|mentioned|you"
_ABOUT_THE_DATA = (
    r"refreshed|updated|loaded|synced|revised|restated|published|maintained|owned|delayed"
    r"|expected|(?<!you )needed|attached|migrated|signed off|team|dashboard"
    r"|from the (?:warehouse|database)"
    r"|ctes?|subquer\w+|exists|semi join|window function|nullif|division by zero"
    r"|at (?:the )?(?:\w+ ){1,2}(?:level|grain)"
    r"|with a (?:delay|lag)|been (?:ris|fall|grow|declin|increas)ing"
)


def surely_claims(clause: Clause) -> bool:
    if _is_background(clause):
        return False
    return clause.puzzling or _states_a_method(clause) or _sets_a_term(clause)


def may_claim(clause: Clause, mentions: Mentions) -> bool:
    """Beside a claim that was checked, such a clause is taken to explain it."""
    if _is_background(clause) or clause.mode == "any":
        return False
    if clause.says("other|further|additional|else"):
        return False
    return _has_a_cue(clause) or _tells_what_was_done(clause, mentions)


def _has_a_cue(clause: Clause) -> bool:
    cues = clause.of_kind("drop", "only", "filter", "deduct", "means", "keep", "count")
    return bool(cues) or clause.says("i used|we used|uses|using")


def _is_background(clause: Clause) -> bool:
    """Whether words that no check reads are about the data's upkeep, other people or trends."""
    return clause.aside or (clause.says(_ABOUT_THE_DATA) and not clause.of_kind(*VERBS, "only"))


def _tells_what_was_done(clause: Clause, mentions: Mentions) -> bool:
    """A sentence that no check reads is small talk only if it shows no sign of being a claim."""
    names_rows = any(each.sense and each.sense.strength > HINT for each in mentions.values)
    names_rows |= _names_a_place_or_a_size(clause, mentions)
    return names_rows or clause.says(_DONE) or bool(clause.of_kind("period", "limit", "name"))


def _names_a_place_or_a_size(clause: Clause, mentions: Mentions) -> bool:
    """As "everything came from China" and "drivers below the age of 25" do."""
    is_proper = any(
        token.written.istitle() and token.is_content and clause.word(index) in ("in", "from", "to")
        for index, token in enumerate(clause.tokens[1:])
    )
    has_a_column = any(each.columns and not each.tables for each in mentions.things)
    return is_proper or (has_a_column and clause.says(r"(?:of|is|equals|=) \d\w*"))


def _sets_a_term(clause: Clause) -> bool:
    """As "the period is the busy season" and "stock is at cost" do, in words of their own."""
    own = any(each.is_content and each.root not in english.GENERIC for each in clause.tokens)
    return own and clause.says(_SETS_A_TERM) and not clause.says(_AS_ASKED)


def _states_a_method(clause: Clause) -> bool:
    return not clause.denied and any(
        token.root in english.METHOD and token.text.endswith("ed") and not token.used
        for token in clause.tokens
    )
