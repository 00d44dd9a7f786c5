"""The helpers of `language.english` that planners use."""

from ledgerbench_adapter.language.english import (
    capitalised,
    head,
    head_words,
    humanise,
    is_participle,
    is_plural,
    noun_of,
    plural,
)

__all__ = [
    "capitalised",
    "head",
    "head_words",
    "humanise",
    "is_participle",
    "is_plural",
    "noun_of",
    "plural",
]
