with line_totals as (
    select
        order_id,
        cast(sum(quantity * unit_price_cents) as bigint) as subtotal_cents,
        cast(sum(quantity * unit_cost_cents) as bigint) as cost_cents
    from {{ ref('raw_order_lines') }}
    group by order_id
),

discounts as (
    select order_id, sum(discount_percent) as discount_percent
    from {{ ref('raw_order_promotions') }}
    group by order_id
)

select
    orders.order_id,
    orders.customer_id,
    orders.status,
    orders.channel,
    orders.ordered_on,
    orders.ordered_at,
    line_totals.subtotal_cents,
    {{ quotient('line_totals.subtotal_cents * coalesce(discounts.discount_percent, 0)', 100) }} as discount_cents,
    line_totals.cost_cents
from {{ ref('raw_orders') }} as orders
inner join line_totals on orders.order_id = line_totals.order_id
left join discounts on orders.order_id = discounts.order_id
