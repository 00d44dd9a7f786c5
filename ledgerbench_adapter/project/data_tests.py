"""A project's generic tests, grouped by the relation that they test."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ledgerbench_adapter.project.artifacts import Node

_QUOTED = re.compile(r"""['"]([^'"]+)['"]""")


@dataclass(frozen=True)
class DataTest:
    name: str
    arguments: Node
    where: str | None
    others: tuple[str, ...]
    """The ids of the other relations that it reads."""

    @property
    def column(self) -> str:
        return column_name(str(self.arguments.get("column_name") or ""))


def read_data_tests(manifest: Node) -> dict[str, list[DataTest]]:
    tests: dict[str, list[DataTest]] = defaultdict(list)
    for node in manifest["nodes"].values():
        metadata = node.get("test_metadata")
        config = node.get("config") or {}
        if not metadata or config.get("enabled") is False:
            continue
        keywords = metadata.get("kwargs") or {}
        arguments = {
            "column_name": node.get("column_name"),
            **keywords,
            **(keywords.get("arguments") or {}),
        }
        reads = (node.get("depends_on") or {}).get("nodes") or []
        tested = node.get("attached_node") or _tested_source(arguments, reads)
        conditions = [c for c in (config.get("where"), arguments.get("row_condition")) if c]
        where = " and ".join(f"({c})" if len(conditions) > 1 else c for c in conditions)
        others = tuple(read for read in reads if read != tested)
        if tested:
            tests[tested].append(DataTest(metadata.get("name"), arguments, where or None, others))
    return tests


def column_name(text: str) -> str:
    return text.strip().strip('"`').lower()


def _tested_source(arguments: Node, reads: list[str]) -> str | None:
    """A test on a source has no `attached_node`."""
    if len(reads) == 1:
        return reads[0]
    suffix = "." + ".".join(_QUOTED.findall(str(arguments.get("model"))))
    return next((read for read in reads if read.endswith(suffix)), None)
