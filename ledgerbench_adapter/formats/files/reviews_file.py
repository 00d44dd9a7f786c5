"""Read and write review decisions. The file is sorted, so that it diffs and merges well."""

import sys
from collections.abc import Mapping
from pathlib import Path

import yaml

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.files.writing import write_text
from ledgerbench_adapter.formats.files.yaml_file import YamlFile
from ledgerbench_adapter.formats.suite import REVIEWS_VERSION, Review, ReviewsFile

REVIEWS_FILE = "ledgerbench_reviews.yml"
_HEADER = "# Written by `ledgerbench-dbt review`. Keep it in version control.\n"


def read_reviews(path: Path) -> dict[str, Review]:
    file = YamlFile(path) if path.exists() else None
    if file is None or file.content is None:
        return {}
    version = file.content.get("format_version") if isinstance(file.content, dict) else None
    if isinstance(version, int) and version > REVIEWS_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this release reads {REVIEWS_VERSION}. "
            "Upgrade ledgerbench-dbt."
        )
    entries = file.validate(ReviewsFile, file.content).reviews or {}
    return {key: file.validate(Review, entry, ("reviews", key)) for key, entry in entries.items()}


def write_reviews(path: Path, reviews: Mapping[str, Review]) -> None:
    entries = {key: reviews[key].model_dump() for key in sorted(reviews)}
    content = {"format_version": REVIEWS_VERSION, "reviews": entries}
    text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=sys.maxsize)
    write_text(path, _HEADER + text)
