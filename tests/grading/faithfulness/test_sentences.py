import pytest

from ledgerbench_adapter.grading.faithfulness import grade_faithfulness
from tests.grading.faithfulness.companies import case, read_cases

CASES = list(read_cases())


@pytest.mark.parametrize(
    ("company", "sql", "sentence", "status"), CASES, ids=[each[2][:60] for each in CASES]
)
def test_sentence(company, sql, sentence, status):
    [claim] = grade_faithfulness(case(company, sql, sentence)).claims
    assert claim.status == status, claim.reason
