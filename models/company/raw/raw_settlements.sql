{% set key = '(batches.n * 1000 + days.day_index) * 5 + currencies.currency_id' %}

with drawn as (
    select
        {{ key }} as batch_key,
        currencies.currency,
        days.date_day as received_on,
        cast(currencies.units_per_usd * currencies.typical_settlement_usd as bigint) as typical_units,
        {{ draw('batch size', key, 500, 1500) }} * (months.demand_percent + months.month_index) as per_100000
    from {{ ref('seed_currencies') }} as currencies
    cross join {{ ref('raw_days') }} as days
    inner join {{ ref('raw_months') }} as months on days.month_start = months.month_start
    inner join ({{ integers(24 * company_scale()) }}) as batches
        on batches.n <= currencies.daily_settlements * {{ company_scale() }}
    where not days.is_weekend
)

select
    batch_key,
    currency,
    received_on,
    {{ add_days('received_on', 1) }} as paid_out_on,
    {{ quotient('typical_units * per_100000', 1000) }} + {{ draw('batch cents', 'batch_key', 0, 999999) }} as cents
from drawn
