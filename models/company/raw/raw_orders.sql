{% set key = 'customers.customer_id * 100 + months.month_index * 3 + slots.n' %}

with placed as (
    select
        {{ key }} as order_key,
        customers.customer_id,
        customers.size_class,
        customers.signed_up_on,
        -- Sales pushes some orders into the last day of the month.
        case
            when {{ chance('month-end push', key, 4) }} then months.month_end
            else {{ add_days('months.month_start', draw('order day', key, 0, 'months.day_count - 1')) }}
        end as ordered_on
    from {{ ref('raw_customers') }} as customers
    cross join {{ ref('raw_months') }} as months
    cross join ({{ integers(3) }}) as slots
    where {{ draw('orders', key, 1, 10000) }} <= (4 + 7 * customers.size_class) * months.demand_percent
),

timed as (
    select placed.*, {{ draw_time('order time', 'order_key', 'ordered_on') }} as ordered_at
    from placed
    where ordered_on > signed_up_on
)

select
    cast(row_number() over (order by ordered_at, order_key) as bigint) as order_id,
    customer_id,
    size_class,
    {{ pick('order status', 'order_key', {'completed': 93, 'cancelled': 7}) }} as status,
    {{ pick('channel', 'order_key', {'online': 55, 'field sales': 28, 'reseller': 17}) }} as channel,
    ordered_on,
    ordered_at
from timed
