-- "What was the value of the orders that have shipped?"
-- A join to shipments repeats an order's total once for each of its parcels.
with real_orders as (
    select order_id, order_total
    from {{ ref('orders') }}
    where customer_id in (select customer_id from {{ ref('customers') }} where not is_test)
)

select
    (
        select sum(real_orders.order_total)
        from real_orders
        inner join {{ ref('shipments') }} as shipments on real_orders.order_id = shipments.order_id
    ) as tempting,
    (
        select sum(order_total)
        from real_orders
        where order_id in (select order_id from {{ ref('shipments') }})
    ) as correct
