select
    currency,
    month_start,
    cast(cast(units_per_10000_usd as decimal(14, 0)) * 0.0001 as decimal(12, 4)) as units_per_usd
from {{ ref('raw_rates') }}
