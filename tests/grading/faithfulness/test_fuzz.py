"""Sentences and queries spliced at random never raise, and always get one claim each."""

import random

from ledgerbench_adapter.grading.definitional import find_differences
from ledgerbench_adapter.grading.faithfulness import grade_faithfulness
from tests.grading.faithfulness.companies import case, read_cases

CASES = list(read_cases())
WORDS = [word for _, _, sentence, _ in CASES for word in sentence.split()]
ODDITIES = [
    *[
        "(",
        ")",
        "`",
        "'",
        '"',
        ";",
        ":",
        ",",
        ".",
        "=",
        "_",
        "İ",
        "ß",
        "\x00",
        "*",
        "[",
        "\\",
        "1e999",
        "²",
        "٣",
        "2025-02-31",
        "9999-12-31",
        "0001-01-01",
        "FY00",
    ],
    *(
        "31 February",
        "last 9999 years",
        "first 99 months of 2024",
        "`a = (select 1)`",
        "`(`",
        "`1 = 1`",
    ),
    *("null", "not", "0", "interval 99999 year", "'9999-12-31'", "or", "()", "distinct", "over ()"),
]


def spliced(words, pool, rng):
    words = list(words)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(words) + 1)
        words[at : at + rng.randint(0, 2)] = rng.choices(
            rng.choice([pool, ODDITIES]), k=rng.randint(0, 2)
        )
    return " ".join(words)


def check_sentences(seed, rounds):
    rng = random.Random(seed)
    for _ in range(rounds):
        company, sql, sentence, _ = rng.choice(CASES)
        sentences = spliced(sentence.split(), WORDS, rng), rng.choice(CASES)[2]
        assert len(grade_faithfulness(case(company, sql, *sentences)).claims) == 2, sentences


def check_queries(seed, rounds):
    rng = random.Random(seed)
    for _ in range(rounds):
        company, sql, sentence, _ = rng.choice(CASES)
        changed = spliced(sql.split(), sql.split(), rng)
        assert grade_faithfulness(case(company, changed, sentence)).reason, changed
        assert all(find_differences(changed, sql, company).phrases), changed


def test_spliced_sentences():
    check_sentences(seed=1, rounds=1_000)


def test_spliced_queries():
    check_queries(seed=2, rounds=400)


def test_a_query_that_doubles_at_each_step_is_given_up_on():
    steps = [f"c{n + 1} as (select a.x + b.x as x from c{n} a, c{n} b)" for n in range(40)]
    sql = f"with c0 as (select age as x from patients), {', '.join(steps)} select sum(x) from c40"
    company = next(each[0] for each in CASES if "patients" in each[1])
    assert grade_faithfulness(case(company, sql, "Only patients over 18.")).status == "unknown"
