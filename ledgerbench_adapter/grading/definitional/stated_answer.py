"""Read a stated `value` as the one name or the one number that it gives for an answer."""

from ledgerbench_adapter.formats.gold import Role
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.grading.labels import mentions, same_label
from ledgerbench_adapter.language.numbers import (
    MAX_TEXT_CHARACTERS,
    StatedNumber,
    offers_alternatives,
    read_numbers,
)
from ledgerbench_adapter.language.words import stems

_FILLER = frozenset(
    stems(
        "a an the it it's that this is was were are had has with at of in on for by about answer "
        "top highest largest biggest most best lowest smallest least total usd eur gbp dollars "
        "euros thousand million billion percent"
    )
)


def offered_numbers(value: str, role: Role, question: str) -> tuple[StatedNumber, ...]:
    """The numbers that could be the answer.

    In "$120.50 from 9 loans", only the first can be money, and only the second a count.
    """
    numbers = read_numbers(value, question)
    if len(numbers) < 2 or offers_alternatives(value):
        return numbers
    return tuple(number for number in numbers if not _is_other_unit(number, role)) or numbers


def gives_label(value: str, label: str | None, question: str) -> bool:
    """Whether `value` gives `label` as its answer, and nothing that could be another answer."""
    if same_label(label, value) or same_label(label, value.strip("\"'`*. ")):
        return True
    if label is None or len(value) > MAX_TEXT_CHARACTERS or not mentions(value, label):
        return False
    # A question that holds the label may list its rivals too.
    asked = "" if mentions(question, label) else question
    if offers_alternatives(value) and not offers_alternatives(label):
        return False
    return not has_other_words(value, f"{label} {_spelt_out(label, value)} {asked}")


def has_other_words(value: str, known: str) -> bool:
    """Whether `value` has a word beyond those of `known` and the mere frame of an answer."""
    found = {word for word in stems(value[:MAX_TEXT_CHARACTERS]) if not word[0].isdigit()}
    return bool(found - _FILLER - set(stems(known)))


def as_table(number: StatedNumber | None) -> Table:
    """A stated number, or NULL, as a result of one cell."""
    cell = None
    if number is not None:
        cell = f"{'$' * number.currency}{number.value}{'%' * number.percent}"
    is_marked = number is not None and (number.currency or number.percent)
    return Table(columns=("value",), kinds=("text" if is_marked else "decimal",), rows=((cell,),))


def _is_other_unit(number: StatedNumber, role: Role) -> bool:
    if role == "count":
        return number.currency or number.percent
    if role == "rate":
        return number.currency or (number.counted and not number.percent)
    return number.percent or (number.counted and not number.currency)


def _spelt_out(label: str, value: str) -> str:
    """The words of `value` that spell a date in `label`, such as its month's name."""
    parts = value.split()
    runs = (parts[start : start + size] for size in (2, 3) for start in range(len(parts)))
    return " ".join(text for run in runs if same_label(label, (text := " ".join(run)).strip(".,")))
