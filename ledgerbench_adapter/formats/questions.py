"""A team's own question: a suite's item, less what is evident, and with no unknown key."""

import hashlib
from typing import Any

from pydantic import ConfigDict, model_validator

from ledgerbench_adapter.formats.base import Record
from ledgerbench_adapter.formats.suite import Item, Recipe

_KEYS = {
    "answer": ("gold", "tolerance", "mistake"),
    "clarify": ("term", "readings"),
    "refuse": ("missing", "aliases"),
}
_TRAPS = {"clarify": "ambiguity", "refuse": "refusal"}


class QuestionsFile(Record):
    model_config = ConfigDict(extra="forbid")

    questions: list[object] | None


class OwnQuestion(Item):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, content: Any) -> Any:
        if not isinstance(content, dict):
            return content
        given = {name: value for name, value in content.items() if value is not None}
        if stray := next((name for name in given if name in Recipe.model_fields), None):
            raise ValueError(f"`{stray}` belongs under `gold`. Indent it there")
        evident = [action for action, keys in _KEYS.items() if given.keys() & set(keys)]
        wording = " ".join(str(given.get("question")).split())
        digest = hashlib.sha256(wording.encode(errors="replace")).hexdigest()
        given = {"id": f"own-{digest[:10]}", "expect": (*evident, "answer")[0], **given}
        trap = _TRAPS.get(str(given["expect"]))
        return {"trap": trap, **given}

    @model_validator(mode="after")
    def _check_fit(self) -> "OwnQuestion":
        for action, keys in _KEYS.items():
            for key in keys:
                if action != self.expect and key in self.model_fields_set:
                    raise ValueError(
                        f"`{key}` is for a question that expects `{action}`, and this one "
                        f"expects `{self.expect}`. Remove it"
                    )
        fitting = _TRAPS.get(self.expect)
        if self.trap != fitting and (fitting or self.trap in _TRAPS.values()):
            raise ValueError(f"the trap `{self.trap}` does not fit `{self.expect}`. Remove it")
        return self
