{% set key = 'months.month_index * 10 + currencies.currency_id' %}

with drifted as (
    select
        currencies.currency,
        months.month_start,
        cast(currencies.units_per_usd * 10000 as bigint) as typical_rate,
        case when currencies.currency = 'USD' then 1000 else {{ draw('rate', key, 975, 1025) }} end as per_mille
    from {{ ref('seed_currencies') }} as currencies
    cross join {{ ref('raw_months') }} as months
)

select currency, month_start, {{ quotient('typical_rate * per_mille', 1000) }} as units_per_10000_usd
from drifted
