"""The wrong readings of a recipe that an analyst might give, with one record for each kind.

`kind` says what a record holds, `catalogue` lists the records, and `making` applies them.
"""

from ledgerbench_adapter.mistakes.catalogue import KINDS, family_of, kind_of
from ledgerbench_adapter.mistakes.kind import Advice, Asking, Kind, Misreading, editing, everywhere
from ledgerbench_adapter.mistakes.making import Mistakes

__all__ = [
    "KINDS",
    "Advice",
    "Asking",
    "Kind",
    "Misreading",
    "Mistakes",
    "editing",
    "everywhere",
    "family_of",
    "kind_of",
]
