"""Columns whose values must never appear in a question."""

import re

from ledgerbench_adapter.language.words import stem, stems, words
from ledgerbench_adapter.project.model import Relation

_PERSONAL_NAME = re.compile(
    r"\b(e ?mail|phone|mobile|telephone|fax|ssn|social security|passport|iban|password|dob|birth\w*"
    r"|address|street|post ?code|postal|zip|surname|user ?name|nickname|login|tax id"
    r"|(first|last|full|given|family|middle|maiden|display) ?name|card number"
    r"|(created|updated|approved|posted|entered|reviewed|assigned) (by|to))\b"
)
_PEOPLE = frozenset(
    stems(
        "customer client user member employee staff person people contact patient student guest "
        "rider driver passenger owner manager rep representative agent author buyer seller "
        "subscriber donor candidate applicant teacher doctor tenant borrower holder assignee "
        "approver salesperson cashier mechanic technician payee recipient sender player"
    )
)
_PERSONAL_VALUE = re.compile(r"\S+@\S+\.\w+|\+?\d[\d ().-]{7,}\d")


def is_personal(relation: Relation, name: str) -> bool:
    """Whether a column, or a dimension, is declared personal or is plainly named as such."""
    column = relation.column(name)
    if column and column.personal:
        return True
    parts = words(name)
    if not parts or _PERSONAL_NAME.search(" ".join(parts)):
        return True
    if parts[-1] != "name":
        return stem(parts[-1]) in _PEOPLE and parts[0] not in ("is", "has")
    whose = parts[-2:-1] or words(relation.name)
    return any(stem(word) in _PEOPLE for word in whose)


def reads_personal(relation: Relation, sql: str) -> bool:
    """Whether an expression mentions a personal column."""
    mentioned = sql.lower()
    return any(
        re.search(rf"\b{re.escape(column.name)}\b", mentioned)
        and is_personal(relation, column.name)
        for column in relation.columns
    )


def looks_personal(value: object) -> bool:
    """An email address or a phone number, whatever its column is called."""
    return isinstance(value, str) and bool(_PERSONAL_VALUE.search(value))
