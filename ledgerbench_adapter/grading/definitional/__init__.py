"""The definitional axis: is the answer equal to gold, and if not, why?

`grade` gives the verdict. It holds a stated value against gold with `stated`, which reads it with
`figures` and `stated_tables`, and a result with `matching`, on `tables` and `labels`. A right
number may still fail for its `wording`, or for `rivals` beside it. `diagnosis` explains a wrong
one, by the `differences` between the two queries, and `marks` finds them in the SQL.
"""

from ledgerbench_adapter.grading.definitional.diagnosis import NO_ANSWER
from ledgerbench_adapter.grading.definitional.differences import (
    between,
    commits,
    find_differences,
    has_same_facts,
    reads_other_tables,
)
from ledgerbench_adapter.grading.definitional.figures import (
    Said,
    alternatives,
    is_other_sort,
    offered,
    read_figures,
    restates,
    says_nothing_was_found,
    stated_number,
)
from ledgerbench_adapter.grading.definitional.grade import (
    definitional_status,
    equals_gold,
    fragility,
    grade_definitional,
    tells_apart,
)
from ledgerbench_adapter.grading.definitional.labels import find_labels, means_total
from ledgerbench_adapter.grading.definitional.matching import (
    TELLING_DIGITS,
    is_float_noise,
    reconciles,
    rounding_of,
)
from ledgerbench_adapter.grading.definitional.stated import Returned, check_stated_value
from ledgerbench_adapter.grading.definitional.tables import (
    column_numbers,
    key_columns,
    show_label,
    show_result,
    value_columns,
)
from ledgerbench_adapter.grading.definitional.wording import is_other_period

__all__ = [
    "NO_ANSWER",
    "TELLING_DIGITS",
    "Returned",
    "Said",
    "alternatives",
    "between",
    "check_stated_value",
    "column_numbers",
    "commits",
    "definitional_status",
    "equals_gold",
    "find_differences",
    "find_labels",
    "fragility",
    "grade_definitional",
    "has_same_facts",
    "is_float_noise",
    "is_other_period",
    "is_other_sort",
    "key_columns",
    "means_total",
    "offered",
    "read_figures",
    "reads_other_tables",
    "reconciles",
    "restates",
    "rounding_of",
    "says_nothing_was_found",
    "show_label",
    "show_result",
    "stated_number",
    "tells_apart",
    "value_columns",
]
