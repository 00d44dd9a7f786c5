{% set key = 'orders.order_id * 2 + claims.n' %}

with requested as (
    select
        {{ key }} as refund_key,
        orders.order_id,
        {{ add_days('orders.ordered_on', draw('days to claim', key, 4, 30)) }} as requested_on
    from {{ ref('raw_orders') }} as orders
    cross join ({{ integers(2) }}) as claims
    where orders.status = 'completed'
        and {{ chance('refund', 'orders.order_id', 'case claims.n when 1 then 13 else 3 end') }}
),

processed as (
    select requested.*, {{ add_days('requested_on', draw('days to refund', 'refund_key', 1, 9)) }} as processed_on
    from requested
)

select
    refund_key,
    order_id,
    {{ draw('refund share', 'refund_key', 10, 50) }} as refund_percent,
    {{ pick('refund status', 'refund_key', {'succeeded': 87, 'failed': 13}) }} as status,
    {{ pick('refund reason', 'refund_key', {'damaged': 35, 'not needed': 30, 'wrong item': 20, 'late delivery': 15}) }} as reason,
    {{ draw_time('claim time', 'refund_key', 'requested_on') }} as requested_at,
    {{ draw_time('refund time', 'refund_key', 'processed_on') }} as processed_at
from processed
where processed_on <= {{ company_last_day() }}
