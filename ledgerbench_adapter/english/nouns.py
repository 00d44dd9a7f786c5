"""From identifiers and labels to the words that a person would say."""

import re
from functools import lru_cache

import inflection

from ledgerbench_adapter.english.currencies import CURRENCY_CODES
from ledgerbench_adapter.english.words import words

# They say which layer of a project a table is in, and nothing about its rows.
LAYER_WORDS = frozenset(words("fct fact dim stg int raw mart agg rpt base src"))
KEY_WORDS = frozenset({"id", "key", "sk", "pk", "fk", "uuid"})
_ACRONYMS = CURRENCY_CODES.union(
    words(
        "mrr arr arpu arpa aov gmv ltv clv cac nps csat cogs ebit ebitda dau wau mau "
        "ytd mtd qtd roi roas ctr cpc cpm vat sku fx gl sla api nrr grr dso utm"
    )
)
_ABBREVIATIONS = {
    "avg": "average",
    "num": "number of",
    "qty": "quantity",
    "amt": "amount",
    "cnt": "count",
    "pct": "percentage",
    "txn": "transaction",
    "txns": "transactions",
    "w/": "with",
    "w/o": "without",
    "mom": "month-over-month",
    "yoy": "year-over-year",
}
_LINKS = frozenset(
    words("of per on in to by for from with at since over after before without excluding")
)
_IRREGULAR_PARTICIPLES = frozenset(
    words(
        "sold paid made sent won lost built spent held taken given written bought ridden drawn "
        "seen shown flown driven withdrawn repaid"
    )
)
# Things do these, and do not have them done: nothing "was arrived".
_INTRANSITIVE = frozenset(
    words(
        "arrived departed occurred happened expired lapsed matured churned failed joined started "
        "ended died appeared responded elapsed defaulted graduated"
    )
)
_MASS_NOUNS = _ACRONYMS.difference(words("sku sla api")).union(
    words(
        "revenue income inventory stock usage feedback payroll spend traffic churn retention "
        "attendance cash billing equipment information data freight weather performance "
        "gas water energy electricity fuel collateral"
    )
)
_TRAILING_ADJECTIVES = frozenset(words("outstanding receivable payable due available overdue"))
_IS_A_CODE = re.compile(r"(zip|post|postal|area|promo|coupon|discount|voucher|error|tax|sort) c")
_SINGULAR_ENDINGS = ("ss", "us", "is", "news", "gas")


def humanise(name: str) -> str:
    """Lower-case words, with acronyms and brand spellings kept.

    >>> humanise("Avg_order_value_usd"), humanise("Net MRR")
    ('average order value USD', 'net MRR')
    """
    shouting = name.isupper() and ("_" in name or " " in name)
    return " ".join(_spoken(word, shouting) for word in name.replace("_", " ").split())


def split_camel(name: str) -> str:
    """`netAmount` is "net Amount"."""
    return re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name)


@lru_cache(maxsize=4096)
def noun_of(identifier: str) -> str:
    """What one row of a table, or one value of a key, is: `fct_loan_payments` is "loan payment"."""
    parts = words(identifier.rpartition("__")[2] or identifier)
    kept = [word for word in parts if word not in LAYER_WORDS | KEY_WORDS] or parts
    return singular(humanise(" ".join(kept)))


def attribute_of(name: str) -> str:
    """What a column holds: people ask by "branch" and "status" for `branch_name`, `status_cd`."""
    text = re.sub(r" (name|nm|desc)$", "", humanise(name))
    return text if _IS_A_CODE.search(text) else re.sub(r" (code|cd)$", "", text)


def singular(noun: str) -> str:
    return str(inflection.singularize(noun)) if is_plural(noun) else noun


@lru_cache(maxsize=4096)
def plural(noun: str) -> str:
    """The plural of "country of origin" is "countries of origin"."""
    if is_plural(noun):
        return noun
    first, link, rest = noun.partition(" of ")
    return (
        f"{first}s{link}{rest}"
        if first[-1:].isupper()
        else inflection.pluralize(first) + link + rest
    )


def head_words(phrase: str) -> list[str]:
    """A noun phrase up to its head: "late fees paid by card" gives ["late", "fees"]."""
    parts = re.sub(r"\(.*?\)", " ", phrase).replace(",", " of ").split()
    for position, word in enumerate(parts[1:], 1):
        follows_plural = _ends_as_plural(parts[position - 1])
        is_last = position == len(parts) - 1 or parts[position + 1] in _LINKS
        trails = is_participle(word) or word in _TRAILING_ADJECTIVES
        is_link = word in _LINKS or parts[position : position + 2] == ["net", "of"]
        if is_link or (trails and (is_last or follows_plural)):
            return parts[:position]
    return parts


@lru_cache(maxsize=4096)
def head(phrase: str) -> str:
    return "".join(head_words(phrase)[-1:]).lower()


def is_plural(phrase: str) -> bool:
    return _ends_as_plural(head(phrase))


def is_mass(phrase: str) -> bool:
    """Whether it has no plural, as "feedback" and "MRR" have none."""
    return head(phrase) in _MASS_NOUNS


def is_intransitive(participle: str) -> bool:
    return participle in _INTRANSITIVE


def is_participle(word: str) -> bool:
    regular = len(word) > 4 and word.endswith("ed") and not word.endswith("eed")
    return regular or word in _IRREGULAR_PARTICIPLES


def _ends_as_plural(word: str) -> bool:
    return word == "people" or (word.endswith("s") and not word.endswith(_SINGULAR_ENDINGS))


def _spoken(word: str, shouting: bool) -> str:
    lower = word.lower()
    if lower.strip("(),") in _ACRONYMS:
        return word.upper()
    has_inner_capital = any(part[1:] != part[1:].lower() for part in word.strip("(").split("-"))
    return word if has_inner_capital and not shouting else _ABBREVIATIONS.get(lower, lower)
