"""Keep keys and tokens out of everything that a run stores or prints."""

import os
import re
from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import BaseModel

Model = TypeVar("Model", bound=BaseModel)
MASK = "[redacted]"
_SECRET_WORD = r"(?:key|token|secret|passw(?:or)?d|credentials?|auth(?:orization)?)"
_SECRET_NAME = re.compile(rf"{_SECRET_WORD}(?![a-z])", re.IGNORECASE)
_SECRET_ARGUMENT = re.compile(
    rf"""(?:--[\w-]*{_SECRET_WORD}[= ]|{_SECRET_WORD}=|Bearer )['"]?([^\s'"&]+)"""
    r"|://[^/:@\s]*:([^/@\s]+)@",
    re.IGNORECASE,
)
# Anything shorter turns up in ordinary text by chance.
_SHORTEST_GUESSED = 8
_SHORTEST_GIVEN = 4


class Redactor:
    """Knows the environment's secrets, those in `command`, and any that it is given.

    A text that the agent is shown anyway is no secret, and masking it would change graded SQL:
    a password may well be the database's name.
    """

    def __init__(self, given: Iterable[str] = (), command: str = "", shown: str = "") -> None:
        found = {value for name, value in os.environ.items() if _SECRET_NAME.search(name)}
        found |= {"".join(groups) for groups in _SECRET_ARGUMENT.findall(command)}
        found = {each for each in found if len(each) >= _SHORTEST_GUESSED}
        found |= {each for each in given if len(each) >= _SHORTEST_GIVEN}
        secrets = [each for each in found if each not in shown]
        longest_first = sorted(secrets, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def text(self, text: str) -> str:
        return self._pattern.sub(MASK, text)

    def record(self, record: Model) -> Model:
        content = record.model_dump()
        masked = self._masked(content)
        return record if masked == content else type(record).model_validate(masked)

    def _masked(self, content: Any) -> Any:
        if isinstance(content, dict):
            return {name: self._masked(value) for name, value in content.items()}
        if isinstance(content, tuple):
            return tuple(map(self._masked, content))
        return self.text(content) if isinstance(content, str) else content
