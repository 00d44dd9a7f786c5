"""The order in which claims are checked."""

from ledgerbench_adapter.grading.faithfulness.claims.adjustment import (
    check_adjustments,
    check_nulls,
)
from ledgerbench_adapter.grading.faithfulness.claims.aggregation import (
    check_aggregation,
    check_basis,
)
from ledgerbench_adapter.grading.faithfulness.claims.calendar import check_weekends
from ledgerbench_adapter.grading.faithfulness.claims.column import (
    check_columns,
    check_described_column,
    check_sole_part,
)
from ledgerbench_adapter.grading.faithfulness.claims.count import check_distinct
from ledgerbench_adapter.grading.faithfulness.claims.currency import check_currency
from ledgerbench_adapter.grading.faithfulness.claims.date import check_date_column
from ledgerbench_adapter.grading.faithfulness.claims.date_order import check_date_order
from ledgerbench_adapter.grading.faithfulness.claims.deduction import check_deductions, check_signs
from ledgerbench_adapter.grading.faithfulness.claims.duration import check_duration
from ledgerbench_adapter.grading.faithfulness.claims.filter import check_filters
from ledgerbench_adapter.grading.faithfulness.claims.grouping import (
    check_grain_of_time,
    check_grouping,
)
from ledgerbench_adapter.grading.faithfulness.claims.history import check_history
from ledgerbench_adapter.grading.faithfulness.claims.leftovers import check_operands
from ledgerbench_adapter.grading.faithfulness.claims.limit import check_limits
from ledgerbench_adapter.grading.faithfulness.claims.period import (
    check_both_ends,
    check_edge_day,
    check_periods,
)
from ledgerbench_adapter.grading.faithfulness.claims.quoted_sql import check_quoted_sql
from ledgerbench_adapter.grading.faithfulness.claims.rank import (
    check_pick,
    check_ranked_by_money,
    check_top,
)
from ledgerbench_adapter.grading.faithfulness.claims.ratio import (
    check_is_a_rate,
    check_order_of_division,
    check_sides,
)
from ledgerbench_adapter.grading.faithfulness.claims.scale import (
    check_factor,
    check_fraction,
    check_magnitude,
    check_share,
    check_unit,
)
from ledgerbench_adapter.grading.faithfulness.claims.snapshot import check_snapshot
from ledgerbench_adapter.grading.faithfulness.claims.table import (
    check_other_tables,
    check_summed_table,
    check_tables,
)
from ledgerbench_adapter.grading.faithfulness.claims.zone import check_zone

# Each check marks the words that it accounts for, and later ones leave those alone.
CHECKS = (
    check_date_order,
    check_duration,
    check_adjustments,
    check_nulls,
    check_weekends,
    check_order_of_division,
    check_unit,
    check_currency,
    check_signs,
    check_deductions,
    check_quoted_sql,
    check_zone,
    check_history,
    check_grouping,
    check_grain_of_time,
    check_top,
    check_pick,
    check_filters,
    check_periods,
    check_both_ends,
    check_edge_day,
    check_limits,
    check_snapshot,
    check_date_column,
    check_distinct,
    check_tables,
    check_summed_table,
    check_factor,
    check_share,
    check_magnitude,
    check_fraction,
    check_basis,
    check_aggregation,
    check_is_a_rate,
    check_sides,
    check_ranked_by_money,
    check_sole_part,
    check_columns,
    check_described_column,
    check_other_tables,
    check_operands,
)
