{% set key = '((slots.n * 30 + months.month_index) * 20 + costs.cost_id) * 5 + currencies.currency_id' %}

with drawn as (
    select
        {{ key }} as cost_key,
        costs.memo,
        costs.source,
        costs.debit_account_id,
        costs.withheld_percent,
        currencies.currency,
        months.month_start,
        {{ add_days('months.month_start', draw('cost day', key, 0, 'months.day_count - 1')) }} as incurred_on,
        -- Costs grow by about two percent a month.
        {{ quotient(draw('cost', key, 8500, 11500) ~ ' * costs.typical_usd * currencies.cost_percent * (75 + 2 * months.month_index)', 1000000) }} as usd_cents
    from {{ ref('seed_recurring_costs') }} as costs
    cross join {{ ref('seed_currencies') }} as currencies
    cross join {{ ref('raw_months') }} as months
    inner join ({{ integers(6 * company_scale()) }}) as slots
        on slots.n <= costs.entries_per_month * {{ company_scale() }}
)

select
    drawn.cost_key,
    drawn.memo,
    drawn.source,
    drawn.debit_account_id,
    drawn.withheld_percent,
    drawn.currency,
    drawn.incurred_on,
    {{ quotient('drawn.usd_cents * rates.units_per_10000_usd', 10000) }} as cents
from drawn
inner join {{ ref('raw_rates') }} as rates
    on drawn.currency = rates.currency and drawn.month_start = rates.month_start
