"""The items that recorded answers may name: those asked, and those that were left out."""

from collections.abc import Iterator, Mapping

from ledgerbench_adapter.api.suites import ChosenSuite
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.suite.selection import GENERATED_ID


class KnownItems(Mapping[str, Item]):
    """Holds the items that are asked. `in` is true of a left-out item's id as well."""

    def __init__(self, chosen: ChosenSuite) -> None:
        self._chosen = chosen
        self._asked = {item.id: item for item in chosen.suite.items}

    def __contains__(self, item_id: object) -> bool:
        if item_id in self._asked or item_id in self._chosen.left_out:
            return True
        return self._chosen.has_unknown_rest and bool(GENERATED_ID.fullmatch(str(item_id)))

    def __getitem__(self, item_id: str) -> Item:
        return self._asked[item_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._asked)

    def __len__(self) -> int:
        return len(self._asked)
