"""The bundled company and the projects of the accuracy benchmark, each built once."""

import json
import shutil
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks.speed.support.frame import Options
from benchmarks.speed.support.meters import CHECKOUT, Cost, python
from ledgerbench_adapter import Settings
from ledgerbench_adapter.demo import PROFILE, TARGET, copy_company

_ACCURACY = CHECKOUT / "benchmarks" / "accuracy"


def dbt_build(folder: Path, *flags: str) -> Cost:
    return python(folder, "-m", "dbt.cli.main", "build", "--profiles-dir", ".", *flags)


def built_company(options: Options, scale: int = 1) -> Path:
    folder = options.builds / f"company-{scale}"
    if not (built := folder / ".built").exists():
        copy_company(folder)
        dbt_build(folder, "--vars", f"scale: {scale}", "--exclude-resource-type", "test")
        built.touch()
    return folder


def settings_for(company: Path, **others: Any) -> Settings:
    return Settings(
        project_dir=company, profiles_dir=company, profile=PROFILE, target=TARGET, **others
    )


def built_project(options: Options, name: str) -> Path:
    folder = options.builds / name
    if not (built := folder / ".built").exists():
        dbt_build(shutil.copytree(_ACCURACY / name, folder, dirs_exist_ok=True))
        built.touch()
    return folder


def forget_compiled(project: Path) -> Path:
    shutil.rmtree(project / "target" / "ledgerbench", ignore_errors=True)
    return project


def sittings(name: str) -> list[dict[str, Any]]:
    """A project's questions, each with a whole answer in words and SQL of its own."""
    # Not the chat sittings, which the release that is compared cannot read.
    files = [_ACCURACY / f"{name}.jsonl"]
    return [json.loads(line) for path in files for line in path.read_text("utf-8").splitlines()]


def over_and_over(name: str, count: int) -> list[dict[str, Any]]:
    """`sittings`, repeated. No text of an answer recurs, so no cache has its reading."""
    return [_respelt(case, n) for n, case in enumerate(islice(cycle(sittings(name)), count))]


def _respelt(case: dict[str, Any], number: int) -> dict[str, Any]:
    response = dict(case["response"])
    # In blanks, which change no verdict.
    mark = f"{number:b}".translate(str.maketrans("01", " \t"))
    for field in ("value", "clarifying_question", "refusal_reason"):
        if isinstance(response.get(field), str):
            response[field] = _marked(response[field], mark)
    response["assumptions"] = [_marked(each, mark) for each in response.get("assumptions", ())]
    if response.get("sql"):
        response["sql"] += f"\n-- {number}"
    return case | {"response": response}


def _marked(text: str, mark: str) -> str:
    """Inside it, since blanks around a text are stripped."""
    return text.replace(" ", mark, 1)


def grading_of(cases: Sequence[dict[str, Any]], folder: Path) -> list[object]:
    """Write them as a suite and its recorded answers. Returns the command that grades those."""
    suite, answers = folder / "suite.jsonl", folder / "answers.jsonl"
    for path, part, key in ((suite, "item", "id"), (answers, "response", "item_id")):
        lines = (json.dumps(case[part] | {key: f"q{n}"}) + "\n" for n, case in enumerate(cases))
        path.write_text("".join(lines))
    flags = ["--suite", suite, "--agent", f"answers:{answers}", "--book", "open"]
    return ["grade", *flags, "--out", folder / "run", "--overwrite"]
