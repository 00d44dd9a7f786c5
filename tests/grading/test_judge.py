import pytest

from ledgerbench_adapter.formats.verdict import AxisVerdict, Cause, Claim
from ledgerbench_adapter.grading.judge import judged

PASSES = ["It is in the join. VERDICT: PASS"] * 2
MISREAD = Claim(sentence="Voids are left out.", status="contradicted", fragment="is_void")


@pytest.mark.parametrize(("value", "status"), [("supported", "pass"), ("not_checkable", "unknown")])
def test_a_pass_clears_the_accusation_but_cannot_vouch_for_the_value(value, status):
    claims = (MISREAD, Claim(sentence="The answer is 3", status=value, proven=True))
    cause = Cause(name="misstated_filter", says="")
    ruled = AxisVerdict(status="fail", cause=cause, spans=((0, 4),), claims=claims)
    verdict = judged("faithfulness", ruled, PASSES)
    assert (verdict.status, verdict.cause, verdict.spans) == (status, None, ())
    assert [claim.status for claim in verdict.claims] == ["supported", value]


def test_one_reply_overrules_nothing():
    assert judged("refusal", AxisVerdict(status="fail"), PASSES[:1]).status == "fail"


def test_sentences_that_claim_nothing_earn_no_pass():
    assert judged("faithfulness", AxisVerdict(status="na"), PASSES).status == "na"
