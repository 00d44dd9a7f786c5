from pathlib import Path

import pytest
import yaml

from ledgerbench_adapter.grading.faithfulness import grade_faithfulness
from tests.grading.faithfulness.companies import FREIGHT, case, read_cases

CASES = list(read_cases())
GROUPS = yaml.safe_load(Path(__file__).with_name("wordings.yml").read_text(encoding="utf-8"))
WORDINGS = [(sentence, group) for group in GROUPS for sentence in group["sentences"]]


@pytest.mark.parametrize(
    ("company", "sql", "sentence", "status"), CASES, ids=[each[2][:60] for each in CASES]
)
def test_sentence(company, sql, sentence, status):
    [claim] = grade_faithfulness(case(company, sql, sentence)).claims
    assert claim.status == status, claim.reason


@pytest.mark.parametrize(("sentence", "queries"), WORDINGS, ids=[each[0][:60] for each in WORDINGS])
def test_a_wording_tells_two_queries_apart(sentence, queries):
    claims = [
        grade_faithfulness(case(FREIGHT, queries[side], sentence)).claims[0]
        for side in ("true_of", "false_of")
    ]
    assert [each.status for each in claims] == ["supported", "contradicted"], claims
