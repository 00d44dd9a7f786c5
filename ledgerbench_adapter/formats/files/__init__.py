"""Reading and writing the formats: all the I/O of this package, which graders may not import."""

from ledgerbench_adapter.formats.files.answers import Address, read_answers
from ledgerbench_adapter.formats.files.encoding import decode, read_text
from ledgerbench_adapter.formats.files.suite_writer import (
    check_replaceable,
    replace_suite,
    write_suite,
)
from ledgerbench_adapter.formats.files.suites import Suite, read_suite
from ledgerbench_adapter.formats.files.team_files import (
    QUESTIONS_FILE,
    REVIEWS_FILE,
    read_questions,
    read_reviews,
    read_rulings,
    write_reviews,
)
from ledgerbench_adapter.formats.files.writing import (
    WriteError,
    drafts_of,
    explained,
    keep_a_copy,
    make_ignored_folder,
    restored_on_failure,
    write_bytes,
    write_lines,
    write_pieces,
    write_text,
)
from ledgerbench_adapter.formats.files.yaml_file import YamlFile

__all__ = [
    "QUESTIONS_FILE",
    "REVIEWS_FILE",
    "Address",
    "Suite",
    "WriteError",
    "YamlFile",
    "check_replaceable",
    "decode",
    "drafts_of",
    "explained",
    "keep_a_copy",
    "make_ignored_folder",
    "read_answers",
    "read_questions",
    "read_reviews",
    "read_rulings",
    "read_suite",
    "read_text",
    "replace_suite",
    "restored_on_failure",
    "write_bytes",
    "write_lines",
    "write_pieces",
    "write_reviews",
    "write_suite",
    "write_text",
]
