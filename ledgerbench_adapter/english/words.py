"""Words: splitting text into them, comparing them, and their closed classes.

A stem is the stemmer's, and suits identifiers. A root also minds irregular forms and false
friends, and suits prose.
"""

import re
import threading
import unicodedata
from functools import lru_cache

import snowballstemmer

Phrase = tuple[str, ...]
"""The roots of consecutive words."""

_STEMMER = snowballstemmer.stemmer("english")
# The stemmer keeps its work in the instance.
_STEMMER_LOCK = threading.Lock()
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")


def words(text: str) -> list[str]:
    """Split prose or an identifier into lower-case words.

    >>> words("Didn't use late_fee")
    ["didn't", 'use', 'late', 'fee']
    """
    return _WORD.findall(unicodedata.normalize("NFKC", text).replace("’", "'").lower())


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word))


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text)]


_IRREGULAR = dict(
    re.findall(
        r"(\w+):(\w+)",
        """
        bought:buy brought:bring came:come failure:fail failures:fail felt:feel gave:give
        given:give grew:grow grown:grow held:hold kept:keep lent:lend lost:lose made:make paid:pay
        repaid:repay sent:send sold:sell spent:spend taken:take took:take went:go won:win
        written:write wrote:write children:child women:woman men:man diagnoses:diagnosis
        shelves:shelf criteria:criterion licence:license licences:license flew:fly flown:fly
        heaviest:heavy heavier:heavy biggest:big bigger:big largest:large
        larger:large smallest:small smaller:small fastest:fast faster:fast highest:high higher:high
        lowest:low lower:low longest:long longer:long busiest:busy slowest:slow slower:slow
        riskiest:risky oldest:old older:old younger:young youngest:young recovery:recover
        recoveries:recover drove:drive driven:drive chose:choose began:begin met:meet
        deliveries:deliver delivery:deliver jan:january feb:february apr:april aug:august
        sep:september sept:september oct:october nov:november dec:december seven:7 twelve:12
        fourteen:14 thirty:30 sixty:60 ninety:90
        """,
    )
)
# The stemmer would merge each of these with a word that means something else.
_KEPT_APART = {
    word: re.sub(r"ies$", "y", word.replace("sses", "ss")).removesuffix("s") + "_"
    for word in words(
        """
        rating ratings marketing customs accounting activity activities activation activations
        production productivity organic university universities operator operators operation
        operations utility utilities goods earnings takings provider providers responsible
        experiment experiments policy policies generation international internal principal
        principle animal aging ageing engine engines competition timely lately useful securities
        likes business businesses positive employer employers promoter promoters
        """
    )
} | {"rated": "rating_"}

_DERIVED = re.compile(
    r"\b(?:un(?!der)|non)(\w{2,}(?:ed|id|ing|ble|ld|nt))\b"
    r"|\b(\w{3,}?)(?:ers?|ors?|ships?|ability|atures?)\b"
)
_SHORT_PLURAL = re.compile(r"[^aeiou\d]{2,3}[aeiou]?s(?<!ss)(?<!this)(?<!thus)(?<!plus)")


@lru_cache(maxsize=65_536)
def root(word: str) -> str:
    """A lower-case word's stem, minding irregular forms, British spelling and false friends.

    >>> root("spent") == root("spending"), root("rating") == root("rate")
    (True, False)
    """
    word = word.removesuffix("'s")
    if word in _KEPT_APART:
        return _KEPT_APART[word]
    for british, american in (("isation", "ization"), ("ised", "ized"), ("ising", "izing")):
        if len(word) > len(british) + 4:
            word = word.replace(british, american)
    stemmed = stem(_IRREGULAR.get(word, word))
    # The stemmer leaves the plural of a short abbreviation, such as "skus", as it is.
    return stemmed[:-1] if _SHORT_PLURAL.fullmatch(stemmed) and stemmed == word else stemmed


@lru_cache(maxsize=4_096)
def roots(text: str) -> Phrase:
    return tuple(map(root, words(text)))


def inner_roots(text: str) -> set[str]:
    """The roots that longer words are built on, where the stemmer does not find them.

    >>> inner_roots("unpaid friendship") == {root("pay"), root("friend")}
    True
    """
    return {root(word) for pair in _DERIVED.findall(text) for word in pair if word}


def phrases_in(phrase: Phrase, longest: int = 4) -> set[Phrase]:
    """Every run of up to `longest` consecutive roots."""
    return {
        phrase[start : start + length]
        for length in range(1, longest + 1)
        for start in range(len(phrase) - length + 1)
    }


def root_set(text: str) -> frozenset[str]:
    return frozenset(roots(text))


FUNCTION_WORDS = root_set(
    """
    a an the this that these those it its they them their there here i me my we us our you your he
    she his her who whom whose which what when where how whether am is are was were be been being
    do does did done have has had having will would shall should can could may might must and or
    nor but so if then than as of in on at to for from by with without about into onto over under
    between among across within per via up down out off during through against not no neither
    either both any all each every some such other another same own only just also too very quite
    rather really still yet already even ever much many more most few one ones s etc please thanks
    thank sorry unfortunately however therefore because since while although something anything
    nothing none else like want get got let know tell give show say ask need exactly actually
    currently simply specifically instead itself anywhere whatsoever echo
    """
)

DATA_WORDS = root_set(
    """
    data dataset database warehouse schema table column field model mart source record row
    information info detail figure metric kpi attribute dimension project dbt semantic layer entity
    id identifier key flag name kind sort form way question request query answer result available
    required necessary needed relevant requested appropriate suitable sufficient enough specific
    particular related underlying corresponding existing provided present track
    tracked store stored capture captured contain include hold cover exist find found see load
    loaded log logged collect keep appear seem represent indicate describe reflect mention access
    visibility link linkage mapping relationship connection breakdown reference history calculate
    compute determine derive measure report provide produce identify work use single reliable
    direct dedicated equivalent similar proxy numerator denominator input file level system feed
    thing part scope attach attached side sync ingest integration match counterpart concept notion
    """
)
"""What a reply says about data in general. None of it names a subject."""

MEASURE_WORDS = root_set(
    """
    total sum number count amount value average mean rate ratio share percentage percent score
    index net gross overall type status category size high low top time date day period
    """
)
"""Words that name a subject only together with another."""

PERIOD_WORDS = root_set(
    """
    january february march april maytime june july august september october november december q1 q2
    q3 q4 h1 h2 first second third fourth half quarter month year week day date period fy last end
    start today yesterday
    """
)

HOUSEKEEPING_WORDS = root_set("test tester internal demo dummy deleted duplicate")
"""Rows that nearly every metric leaves out."""

PARTY_WORDS = root_set(
    """
    customer client user member account people person buyer shopper consumer subscriber guest
    visitor viewer listener reader player passenger rider patient student tenant donor borrower
    policyholder owner
    """
)
"""Those whom a business serves."""

GENERAL_WORDS = FUNCTION_WORDS | DATA_WORDS | MEASURE_WORDS | PERIOD_WORDS


@lru_cache(maxsize=4_096)
def content(text: str) -> Phrase:
    """The roots of the words that carry meaning, in order."""
    return tuple(each for each in roots(text) if each not in FUNCTION_WORDS)


def is_period(word: str) -> bool:
    return word in PERIOD_WORDS or (len(word) == 4 and word.isdigit())
