"""Words, compared by their stems."""

import re
import threading
import unicodedata
from functools import lru_cache

import snowballstemmer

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
