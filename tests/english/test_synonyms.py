import pytest

from ledgerbench_adapter.english.synonyms import related_roots, synonyms_of
from ledgerbench_adapter.english.words import root, roots


@pytest.mark.parametrize(
    ("phrase", "other"),
    [
        ("Suppliers", "vendor"),
        ("date_of_birth", "age"),
        ("NPS", "net promoter score"),
        ("spent", "cost"),
    ],
)
def test_synonyms_ignore_case_inflection_and_underscores(phrase, other):
    assert other in synonyms_of(phrase)


def test_a_phrase_is_not_its_own_synonym():
    assert "supplier" not in synonyms_of("suppliers")


@pytest.mark.parametrize("phrase", ["", "zorblax", "supplier zorblax"])
def test_an_unlisted_phrase_has_no_synonyms(phrase):
    assert synonyms_of(phrase) == frozenset()


def test_senses_do_not_chain():
    assert {"revenue", "attrition"} <= synonyms_of("turnover")
    assert "attrition" not in synonyms_of("revenue")


def test_related_words_are_not_synonyms():
    assert roots("snow") in related_roots(roots("weather"))
    assert "snow" not in synonyms_of("weather")


def test_subjects_that_only_share_a_heading_do_not_suggest_each_other():
    assert roots("demographics") in related_roots(roots("religion"))
    assert roots("nationality") not in related_roots(roots("religion"))


@pytest.mark.parametrize("pair", ["paid paying", "recognised recognized", "heaviest heavy"])
def test_forms_of_one_word_share_a_root(pair):
    assert len(set(map(root, pair.split()))) == 1


@pytest.mark.parametrize(
    "pair", ["rating rate", "marketing market", "customs customer", "business busy"]
)
def test_false_friends_do_not(pair):
    assert len(set(map(root, pair.split()))) == 2
