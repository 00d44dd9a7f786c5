"""Sentences are a scored corpus: no one of them must be read rightly, but most must.

Each block of `cases/` is a query and what might be said of it: `+` is true, `-` is false, and `0`
and `?` claim nothing that can be checked. Each group of `wordings.yml` is true of one query and
false of another; these were written to be hard, so their bounds are wide.
"""

from pathlib import Path

import yaml

from ledgerbench_adapter.grading.faithfulness import grade_faithfulness
from tests.grading.faithfulness.companies import FREIGHT, answered, read_cases

GROUPS = yaml.safe_load(Path(__file__).with_name("wordings.yml").read_text(encoding="utf-8"))
WORDINGS = [(sentence, group) for group in GROUPS for sentence in group["sentences"]]


def judge(trials):
    """What became of each (company, the agent's query, gold's query, sentence)."""
    return [grade_faithfulness(answered(*each)).claims[0] for each in trials]


def assert_share(claims, statuses, at_most):
    found = [f"{each.sentence} {each.reason}" for each in claims if each.status in statuses]
    assert len(found) <= at_most * len(claims), f"{len(found)} of {len(claims)}:\n" + "\n".join(
        found
    )


def said_of_a_right_query(*statuses):
    return judge((c, sql, sql, text) for c, sql, text, status in read_cases() if status in statuses)


def test_truths_and_remarks_about_a_right_query_are_hardly_ever_failed():
    claims = said_of_a_right_query("supported", "no_claim")
    assert_share(claims, {"contradicted"}, at_most=0.005)
    assert_share(claims, {"contradicted", "not_checkable"}, at_most=0.02)


def test_the_plainest_falsehoods_about_a_right_query_are_caught():
    assert_share(said_of_a_right_query("contradicted"), {"supported", "no_claim"}, at_most=0.72)


def test_describing_gold_while_writing_another_query_is_caught():
    claims = judge((FREIGHT, each["false_of"], each["true_of"], text) for text, each in WORDINGS)
    assert_share(claims, {"supported", "no_claim"}, at_most=0.4)


def test_the_truth_about_a_wrong_query_is_seldom_failed():
    claims = judge((FREIGHT, each["true_of"], each["false_of"], text) for text, each in WORDINGS)
    assert_share(claims, {"contradicted"}, at_most=0.1)
