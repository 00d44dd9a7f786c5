select
    cast(row_number() over (order by refunds.requested_at, refunds.refund_key) as bigint) as refund_id,
    refunds.order_id,
    refunds.status,
    refunds.reason,
    refunds.requested_at,
    refunds.processed_at,
    {{ from_cents(quotient('(orders.subtotal_cents - orders.discount_cents) * refunds.refund_percent', 100)) }} as refund_amount
from {{ ref('raw_refunds') }} as refunds
inner join {{ ref('stg_orders') }} as orders on refunds.order_id = orders.order_id
