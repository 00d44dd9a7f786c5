with real_orders as (
    select orders.*, {{ local_day('orders.ordered_at') }} as ordered_on
    from {{ ref('orders') }} as orders
    where orders.customer_id in (select customer_id from {{ ref('customers') }} where not is_test)
),

line_totals as (
    select order_id, sum(quantity) as units, sum(line_cost) as total_cost
    from {{ ref('order_lines') }}
    group by order_id
),

sales as (
    select
        periods.start_date,
        periods.end_date,
        count(*) as placed_orders,
        count(case when status = 'cancelled' then 1 end) as cancelled_orders,
        count(case when status = 'completed' then 1 end) as completed_orders,
        count(distinct case when status = 'completed' then customer_id end) as hardware_buyers,
        sum(case when status = 'completed' then order_total end) as gross_revenue,
        sum(case when status = 'completed' then discount_amount end) as discounts,
        sum(case when status = 'completed' then units end) as units_sold,
        sum(case when status = 'completed' then total_cost end) as cost_of_goods_sold
    from real_orders
    inner join line_totals on real_orders.order_id = line_totals.order_id
    inner join {{ ref('gold_periods') }} as periods on ordered_on between periods.start_date and periods.end_date
    group by periods.start_date, periods.end_date
),

refunded as (
    select periods.start_date, periods.end_date, sum(refunds.refund_amount) as refunded_amount
    from {{ ref('refunds') }} as refunds
    inner join {{ ref('gold_periods') }} as periods
        on {{ local_day('refunds.processed_at') }} between periods.start_date and periods.end_date
    where refunds.status = 'succeeded' and refunds.order_id in (select order_id from real_orders)
    group by periods.start_date, periods.end_date
),

shipped as (
    select
        periods.start_date,
        periods.end_date,
        sum(shipments.shipping_cost) as shipping_spend,
        count(distinct shipments.order_id) as shipped_orders
    from {{ ref('shipments') }} as shipments
    inner join {{ ref('gold_periods') }} as periods
        on {{ local_day('shipments.shipped_at') }} between periods.start_date and periods.end_date
    where shipments.order_id in (select order_id from real_orders)
    group by periods.start_date, periods.end_date
),

combined as (
    select
        sales.*,
        refunded.refunded_amount,
        gross_revenue - refunded_amount as net_revenue,
        gross_revenue - cost_of_goods_sold as hardware_profit,
        {{ ratio('gross_revenue - cost_of_goods_sold', 'gross_revenue') }} as hardware_margin,
        {{ ratio('gross_revenue', 'completed_orders') }} as average_order_value,
        {{ ratio('cancelled_orders', 'placed_orders') }} as order_cancellation_rate,
        {{ ratio('refunded_amount', 'gross_revenue') }} as refund_rate
    from sales
    left join refunded on sales.start_date = refunded.start_date and sales.end_date = refunded.end_date
)

{{ gold_rows('combined', [
    'placed_orders', 'cancelled_orders', 'completed_orders', 'hardware_buyers', 'gross_revenue', 'discounts',
    'units_sold', 'cost_of_goods_sold', 'refunded_amount', 'net_revenue', 'hardware_profit', 'hardware_margin',
    'average_order_value', 'order_cancellation_rate', 'refund_rate',
]) }}
union all
{{ gold_rows('shipped', ['shipping_spend', 'shipped_orders']) }}
