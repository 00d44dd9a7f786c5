"""Columns whose values must never appear in a question."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from ledgerbench_adapter.english.words import stem, stems, words
from ledgerbench_adapter.project.model import Relation

_PERSONAL_NAME = re.compile(
    r"\b(e ?mail|phone|mobile|telephone|fax|ssn|social security|passport|iban|password|dob|birth\w*"
    r"|address|street|post ?code|postal|zip|surname|user ?name|nickname|login|tax id"
    r"|(first|last|full|given|family|middle|maiden|display) ?name|card number"
    r"|(created|updated|approved|posted|entered|reviewed) by"
    r"|(\w+ed|sold|won|paid|made|taken|written|led|run) by$|(assigned|reports) to)\b"
)
_PEOPLE = frozenset(
    stems(
        "customer client user member employee staff person people contact patient student guest "
        "rider driver passenger owner manager rep representative agent author buyer seller "
        "subscriber donor candidate applicant teacher doctor tenant borrower holder assignee "
        "approver salesperson cashier mechanic technician payee recipient sender player "
        "exec executive ae sdr bdr csm salesman saleswoman supervisor director officer analyst "
        "engineer consultant recruiter coach trainer instructor tutor nurse physician clinician "
        "surgeon therapist pilot clerk reviewer inspector adviser advisor attorney worker"
    )
)
_TITLE_OR_INITIAL = re.compile(r"(?:(?:Mr|Mrs|Ms|Dr|Prof)\.?|[A-Z]\.) [A-Z][a-z]")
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


def look_personal(values: Sequence[object]) -> bool:
    """Email addresses, phone numbers or people's names, whatever their column is called."""
    texts = [value for value in values if isinstance(value, str)]
    if any(map(_PERSONAL_VALUE.search, texts)):
        return True
    # No list holds every given name, and a shop or a product may bear one.
    return 4 * sum(map(_is_a_name, texts)) > len(texts)


def _is_a_name(text: str) -> bool:
    """As "Ana Ruiz", "Ruiz, Ana", "ana.ruiz", "Ana", "A. Ruiz" or "Dr Ruiz"."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    parts = re.findall(r"[a-z']+", plain.rpartition(",")[2].lower())
    is_given = 0 < len(parts) <= 4 and parts[0] in _given_names()
    return is_given or bool(_TITLE_OR_INITIAL.match(plain))


@cache
def _given_names() -> frozenset[str]:
    path = files("ledgerbench_adapter.english") / "data" / "given_names.txt"
    return frozenset(path.read_text(encoding="utf-8").split())
