{% set key = 'orders.order_id * 4 + slots.n' %}

with drawn as (
    select
        orders.order_id,
        slots.n as line_number,
        -- A stride of 5 through 12 products never repeats one within an order.
        ({{ draw('product', 'orders.order_id', 0, 11) }} + slots.n * 5) % 12 + 1 as product_id,
        {{ draw('quantity', key, 1, 'orders.size_class * 2') }} as quantity
    from {{ ref('raw_orders') }} as orders
    cross join ({{ integers(4) }}) as slots
    where slots.n <= {{ draw('line count', 'orders.order_id', 1, 4) }}
)

select
    drawn.order_id,
    drawn.line_number,
    drawn.product_id,
    drawn.quantity,
    {{ to_cents('products.list_price') }} as unit_price_cents,
    {{ to_cents('products.unit_cost') }} as unit_cost_cents
from drawn
inner join {{ ref('seed_products') }} as products on drawn.product_id = products.product_id
