select
    items.order_id,
    items.line_number,
    items.product_id,
    orders.ordered_at,
    items.quantity,
    {{ from_cents('items.unit_price_cents') }} as unit_price,
    {{ from_cents('items.quantity * items.unit_price_cents') }} as line_amount,
    {{ from_cents('items.quantity * items.unit_cost_cents') }} as line_cost
from {{ ref('raw_order_lines') }} as items
inner join {{ ref('raw_orders') }} as orders on items.order_id = orders.order_id
