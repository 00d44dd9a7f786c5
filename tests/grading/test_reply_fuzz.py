"""Whatever the text, the two graders of prose return a verdict."""

import random

import pytest

from ledgerbench_adapter.grading.ambiguity import grade_ambiguity
from ledgerbench_adapter.grading.refusal import grade_refusal
from ledgerbench_adapter.limits import MAX_REPLY_BYTES
from tests.grading.reply_cases import FILES, items, read_cases, reply_case

GRADERS = [("clarify", grade_ambiguity), ("refuse", grade_refusal)]
ODD = [*"\"'`()[]{}\\|*?.,:;-/\n\t\0", "TERM", "’", "İ", "ß", "日本語", "🙂", "\u202e", "(?P<", "٣"]


@pytest.mark.parametrize(("expect", "grade"), GRADERS)
def test_random_text_in_the_reply_and_the_item(expect, grade):
    chance = random.Random(7)
    pool = [word for _, reply, _ in read_cases(FILES[0]) for word in reply.split()] + ODD * 10
    cases = items(expect)

    def text(longest):
        return " ".join(chance.choices(pool, k=chance.randint(1, longest)))

    for turn in range(600):
        case = chance.choice(cases)
        fields = {name: text(3) for name in ("question", "term", "missing")}
        fields |= {"readings": (text(2), "", text(2)), "aliases": (text(2), "")}
        item = case.item if turn % 2 else case.item.model_copy(update=fields)
        verdict = grade(reply_case(case.project, item, text(40)))
        assert verdict.status in ("pass", "fail", "unknown")
        assert (verdict.cause is not None) == (verdict.status == "fail")


@pytest.mark.parametrize(("expect", "grade"), GRADERS)
@pytest.mark.parametrize(
    "unit",
    ["a", " ", "\n", "'a ", "( ", "no , ", "is and ", "which how ", "{} or ", "No {}. ", "By {}? "],
)
def test_the_largest_reply_is_graded_and_never_passes(expect, grade, unit):
    case = items(expect)[0]
    unit = unit.format(case.item.term or case.item.missing)
    reply = unit * (MAX_REPLY_BYTES // len(unit))
    assert grade(reply_case(case.project, case.item, reply)).status in ("fail", "unknown")
