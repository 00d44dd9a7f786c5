"""Trace the lines of rendered SQL back to its Jinja template."""

import re
from difflib import SequenceMatcher

_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}")


def template_lines(template: str, rendered: str) -> dict[int, int]:
    """For each line of `rendered` whose origin is known, the template's line. Both count from 1."""
    before, after = ([line.strip() for line in text.split("\n")] for text in (template, rendered))
    origins: dict[int, int] = {}
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    for change, start, end, first, last in matcher.get_opcodes():
        for index in range(first, last):
            if change == "equal":
                fitting = [start + index - first]
            else:
                fitting = _fitting(after[index], before, range(start, end))
                # A loop gives one line many times, and only one of them is aligned with it.
                fitting = fitting or _fitting(after[index], before, range(len(before)))
            if len(fitting) == 1:
                origins[index + 1] = fitting[0] + 1
    return origins


def _fitting(line: str, template: list[str], among: range) -> list[int]:
    return [index for index in among if _could_give(template[index], line)]


def _could_give(pattern: str, line: str) -> bool:
    parts = [part.strip() for part in _TAG.split(pattern)]
    if len(parts) == 1 or not any(parts):
        return pattern == line
    position = 0
    for part in parts:
        position = line.find(part, position)
        if position < 0:
            return False
        position += len(part)
    return line.startswith(parts[0]) and line.endswith(parts[-1])
