"""Read YAML that a person wrote, so that each message can name its line."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.base import Model, describe_invalid
from ledgerbench_adapter.formats.files.encoding import read_text

Step = str | int


class YamlFile:
    def __init__(self, path: Path, text: str | None = None, *, verbatim: bool = False) -> None:
        """With `verbatim`, numbers and yes or no stay text: 12.50 and 007 keep their digits."""
        self._path = path
        text = read_text(path) if text is None else text
        if len(text) > limits.MAX_YAML_CHARACTERS:
            raise InputError(f"{path} is over {limits.MAX_YAML_CHARACTERS:,} characters. Split it.")
        try:
            loader = (_VerbatimLoader if verbatim else _Loader)(text)
            self._root = loader.get_single_node()
            if self._root and _expanded_size(self._root, {}) > 2 * limits.MAX_YAML_CHARACTERS:
                raise InputError(f"{path}: its aliases expand to too much text. Use fewer of them.")
            self.content: Any = loader.construct_document(self._root) if self._root else None
        except RecursionError as error:
            raise InputError(f"{path} is nested too deep, or holds itself. Flatten it.") from error
        # A value that does not fit its tag, such as `!!bool maybe`, raises a built-in error.
        except (yaml.YAMLError, ValueError, LookupError, TypeError, OverflowError) as error:
            mark = getattr(error, "problem_mark", None)
            place = f"{path}, line {mark.line + 1}" if mark else str(path)
            problem = getattr(error, "problem", None) or "it cannot be read"
            raise InputError(
                f"{place}: this is not valid YAML: {problem}. Check this line and the one above: "
                "use no tab or no-break space, quote text that holds ':' or '{', and resolve any "
                "merge conflict."
            ) from error

    def place(self, *steps: Step) -> str:
        """The line of the key or entry at `steps`, or of the nearest one above it."""
        node = self._root
        line = node.start_mark.line if node else 0
        for step in steps:
            if isinstance(node, yaml.MappingNode):
                pairs = [pair for pair in node.value if pair[0].value == str(step)]
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                pairs = [(each, each) for each in node.value[step : step + 1]]
            else:
                break
            if not pairs:
                break
            line, node = pairs[-1][0].start_mark.line, pairs[-1][1]
        return f"{self._path}, line {line + 1}"

    def validate(self, model: type[Model], content: Any, steps: Sequence[Step] = ()) -> Model:
        try:
            return model.model_validate(content)
        except ValidationError as error:
            first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
            place = self.place(*steps, *first["loc"])
            raise InputError(f"{place}: {describe_invalid(model, error)}") from error


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which YAML would quietly keep the last."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                problem = f"the key '{key.value}' is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        return node


class _VerbatimLoader(_Loader):
    pass


def _expanded_size(node: yaml.Node, sizes: dict[int, int]) -> int:
    """About how long the node would be with every alias written out."""
    if isinstance(node, yaml.ScalarNode):
        return len(node.value) + 2
    if id(node) not in sizes:
        children = chain(*node.value) if isinstance(node, yaml.MappingNode) else node.value
        sizes[id(node)] = 2 + sum(_expanded_size(child, sizes) for child in children)
    return sizes[id(node)]


def _as_integer(loader: _Loader, node: yaml.ScalarNode) -> int:
    if len(node.value) > limits.MAX_NUMBER_DIGITS:
        problem = f"a number has over {limits.MAX_NUMBER_DIGITS:,} digits"
        raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
    return loader.construct_yaml_int(node)


def _as_text(_: _Loader, node: yaml.Node) -> str:
    return str(node.value)


# Dates stay text, so that an impossible one is reported with its key and line.
_Loader.add_constructor("tag:yaml.org,2002:timestamp", _as_text)
_Loader.add_constructor("tag:yaml.org,2002:int", _as_integer)
for _kind in ("int", "float", "bool", "value"):
    _VerbatimLoader.add_constructor(f"tag:yaml.org,2002:{_kind}", _as_text)
