"""Read a file of recorded answers."""

from collections.abc import Collection
from pathlib import Path

from pydantic import ConfigDict

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.files.records import read_rows
from ledgerbench_adapter.formats.base import Record
from ledgerbench_adapter.formats.validation import validate
from ledgerbench_adapter.formats.wire import Book, Response


class Address(Record):
    """What a recorded answer answers. With no book, it stands for both."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    item_id: str
    book: Book | None = None


def read_answers(path: Path, item_ids: Collection[str]) -> dict[Address, Response]:
    answers: dict[Address, Response] = {}
    places: dict[Address, str] = {}
    for row in read_rows(path):
        address = validate(Address, row.fields, row.place)
        if address.item_id.removesuffix("/follow-up") not in item_ids:
            raise InputError(
                f"{row.place}: the suite has no item '{address.item_id}'."
                f"{did_you_mean(address.item_id, item_ids)} "
                "Correct the id, or pass the suite that these answers belong to as --suite."
            )
        if address in places:
            raise InputError(
                f"{row.place}: this is a duplicate answer to '{address.item_id}', after the one "
                f"in {places[address]}. Keep one of them."
            )
        places[address] = row.place
        answers[address] = validate(Response, row.fields, row.place)
    return answers
