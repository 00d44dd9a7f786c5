-- "What was gross revenue in March 2025?"
-- The orders table also holds cancelled orders and those of test accounts.
with march as (
    select orders.order_total, orders.status, customers.is_test
    from {{ ref('orders') }} as orders
    inner join {{ ref('customers') }} as customers on orders.customer_id = customers.customer_id
    where {{ local_day('orders.ordered_at') }} between date '2025-03-01' and date '2025-03-31'
)

select
    (select sum(order_total) from march) as tempting,
    (select sum(order_total) from march where status = 'completed' and not is_test) as correct
