"""Questions generated from a project's metadata.

`generate` asks each planner in `traps/` for slots, and keeps the questions that the warehouse
proves. A planner takes what can be asked from `topics`, and has `wording` put it into English.
`selection` and `reviews` then say which questions a run uses.
"""

from ledgerbench_adapter.suite.choice import digest, ranked
from ledgerbench_adapter.suite.coverage import Coverage, Covered, Gap, describe_coverage
from ledgerbench_adapter.suite.generate import (
    GeneratedSuite,
    SuiteOptions,
    generate_suite,
    plan_suite,
)
from ledgerbench_adapter.suite.profile import Profiler, holds_labels
from ledgerbench_adapter.suite.reviews import Reviews
from ledgerbench_adapter.suite.search import MOST_ATTEMPTS
from ledgerbench_adapter.suite.selection import (
    GENERATED_ID,
    Catalog,
    Resource,
    Selection,
    balanced_sample,
    matches_any,
    parse_selectors,
    trap_of,
)
from ledgerbench_adapter.suite.slots import Planning
from ledgerbench_adapter.suite.subjects import phrases_of
from ledgerbench_adapter.suite.terms import Term, find_terms, uses_bare
from ledgerbench_adapter.suite.topics import EXCHANGE_RATE, holds_own_currency, required_dimensions
from ledgerbench_adapter.suite.traps.refusal import MOST_RELATIONS_READ, Vocabulary

__all__ = [
    "EXCHANGE_RATE",
    "GENERATED_ID",
    "MOST_ATTEMPTS",
    "MOST_RELATIONS_READ",
    "Catalog",
    "Coverage",
    "Covered",
    "Gap",
    "GeneratedSuite",
    "Planning",
    "Profiler",
    "Resource",
    "Reviews",
    "Selection",
    "SuiteOptions",
    "Term",
    "Vocabulary",
    "balanced_sample",
    "describe_coverage",
    "digest",
    "find_terms",
    "generate_suite",
    "holds_labels",
    "holds_own_currency",
    "matches_any",
    "parse_selectors",
    "phrases_of",
    "plan_suite",
    "ranked",
    "required_dimensions",
    "trap_of",
    "uses_bare",
]
