"""JSON Schemas of the formats: python -m ledgerbench_adapter.formats.schemas FOLDER."""

import json
import sys
from pathlib import Path

from pydantic import BaseModel

from ledgerbench_adapter.formats.comparison import Comparison
from ledgerbench_adapter.formats.project import StoredProject
from ledgerbench_adapter.formats.run import RunInfo
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.summary import Summary
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import Verdict
from ledgerbench_adapter.formats.wire import Request, Response

_FORMATS: dict[str, type[BaseModel]] = {
    "item": Item,
    "request": Request,
    "response": Response,
    "run": RunInfo,
    "project": StoredProject,
    "trace": Trace,
    "verdict": Verdict,
    "summary": Summary,
    "comparison": Comparison,
}


def schema_files() -> dict[str, str]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        f"{name}.json": json.dumps(dialect | model.model_json_schema(), indent=1) + "\n"
        for name, model in _FORMATS.items()
    }


if __name__ == "__main__":
    for file_name, text in schema_files().items():
        Path(sys.argv[1], file_name).write_text(text, "utf-8")
