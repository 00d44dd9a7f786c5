"""The files that a team keeps beside its dbt project: its own questions, and its reviews."""

import hashlib
import sys
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from pydantic import ConfigDict, model_validator

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.base import Record
from ledgerbench_adapter.formats.files.suites import ItemReader, Suite
from ledgerbench_adapter.formats.files.writing import write_text
from ledgerbench_adapter.formats.files.yaml_file import YamlFile
from ledgerbench_adapter.formats.suite import (
    REVIEWS_VERSION,
    Item,
    Recipe,
    Review,
    ReviewsFile,
    Ruling,
)

QUESTIONS_FILE = "ledgerbench_questions.yml"
REVIEWS_FILE = "ledgerbench_reviews.yml"
_HEADER = "# Written by `ledgerbench-dbt review`. Keep it in version control.\n"
_KEYS = {
    "answer": ("gold", "other_gold", "tolerance", "mistake"),
    "clarify": ("term", "readings"),
    "refuse": ("missing", "aliases"),
}
_TRAPS = {"clarify": "ambiguity", "refuse": "refusal"}


def read_questions(path: Path, metrics: Collection[str]) -> Suite:
    file = YamlFile(path, verbatim=True)
    if isinstance(file.content, list):
        raise InputError(f"{file.place()}: put the line `questions:` above this list.")
    entries = (
        None if file.content is None else file.validate(_QuestionsFile, file.content).questions
    )
    reader = ItemReader(entry for entry in entries or () if isinstance(entry, dict))
    items: list[Item] = []
    places: dict[str, str] = {}
    for position, entry in enumerate(entries or ()):
        steps = ("questions", position)
        if isinstance(entry, dict):
            entry = reader.read(entry, partial(file.place, *steps))
        item = Item(**dict(file.validate(_OwnQuestion, entry, steps)))
        if item.id in places:
            raise InputError(
                f"{file.place(*steps)}: this repeats the question or id in {places[item.id]}. "
                "Remove one, or give each its own `id`."
            )
        if item.gold and (metric := item.gold.metric) and metric not in metrics:
            hint = did_you_mean(metric, metrics) or " Name one, or give `sql` instead."
            place = file.place(*steps, "gold", "metric")
            raise InputError(f"{place}: the project has no metric '{metric}'.{hint}")
        places[item.id] = file.place(*steps)
        items.append(item)
    return Suite(tuple(items), places)


def read_reviews(path: Path) -> dict[str, Review]:
    return _read_decisions(path)[0]


def read_rulings(path: Path) -> dict[str, Ruling]:
    return _read_decisions(path)[1]


def _read_decisions(path: Path) -> tuple[dict[str, Review], dict[str, Ruling]]:
    file = YamlFile(path) if path.exists() else None
    if file is None or file.content is None:
        return {}, {}
    version = file.content.get("format_version") if isinstance(file.content, dict) else None
    if isinstance(version, int) and version > REVIEWS_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this release reads {REVIEWS_VERSION}. "
            "Upgrade ledgerbench-dbt."
        )
    content = file.validate(ReviewsFile, file.content)
    entries = (content.reviews or {}).items()
    reviews = {key: file.validate(Review, entry, ("reviews", key)) for key, entry in entries}
    return reviews, content.rulings or {}


def write_reviews(path: Path, reviews: Mapping[str, Review], rulings: Mapping[str, Ruling]) -> None:
    """Sorted, so that the file diffs and merges well."""
    entries = {key: reviews[key].model_dump() for key in sorted(reviews)}
    content = {"format_version": REVIEWS_VERSION, "reviews": entries}
    if rulings:
        content["rulings"] = {key: rulings[key].model_dump() for key in sorted(rulings)}
    text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=sys.maxsize)
    write_text(path, _HEADER + text)


class _QuestionsFile(Record):
    model_config = ConfigDict(extra="forbid")

    questions: list[object] | None


class _OwnQuestion(Item):
    """A suite's item, less what is evident, and with no unknown key."""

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
        if isinstance(golds := given.get("gold"), list) and golds and "other_gold" not in given:
            given |= {"gold": golds[0], "other_gold": golds[1:]}
        if isinstance(turns := given.get("history"), list):
            given["history"] = [{"question": e} if isinstance(e, str) else e for e in turns]
        # "And in April?" is another question in each conversation.
        wording = " ".join(f"{given.get('question')} {given.get('history') or ''}".split())
        digest = hashlib.sha256(wording.encode(errors="replace")).hexdigest()
        given = {"id": f"own-{digest[:10]}", "expect": (*evident, "answer")[0], **given}
        trap = _TRAPS.get(str(given["expect"]))
        return {"trap": trap, **given}

    @model_validator(mode="after")
    def _check_fit(self) -> "_OwnQuestion":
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
