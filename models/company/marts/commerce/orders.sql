select
    order_id,
    customer_id,
    status,
    channel,
    ordered_at,
    {{ from_cents('subtotal_cents') }} as subtotal,
    {{ from_cents('discount_cents') }} as discount_amount,
    {{ from_cents('subtotal_cents - discount_cents') }} as order_total
from {{ ref('stg_orders') }}
