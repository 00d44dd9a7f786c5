"""Read a team's own questions."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.files.item_reader import ItemReader
from ledgerbench_adapter.formats.files.suite_file import Suite
from ledgerbench_adapter.formats.files.yaml_file import YamlFile
from ledgerbench_adapter.formats.questions import OwnQuestion, QuestionsFile
from ledgerbench_adapter.formats.suite import Item

QUESTIONS_FILE = "ledgerbench_questions.yml"


def read_questions(path: Path, metrics: Collection[str]) -> Suite:
    file = YamlFile(path, verbatim=True)
    if isinstance(file.content, list):
        raise InputError(f"{file.place()}: put the line `questions:` above this list.")
    entries = None if file.content is None else file.validate(QuestionsFile, file.content).questions
    reader = ItemReader(entry for entry in entries or () if isinstance(entry, dict))
    items: list[Item] = []
    places: dict[str, str] = {}
    for position, entry in enumerate(entries or ()):
        steps = ("questions", position)
        if isinstance(entry, dict):
            entry = reader.read(entry, partial(file.place, *steps))
        item = Item(**dict(file.validate(OwnQuestion, entry, steps)))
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
