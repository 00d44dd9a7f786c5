select
    customer_id,
    first_name,
    last_name,
    min(order_date) as first_order,
    max(order_date) as most_recent_order,
    count(order_id) as number_of_orders,
    sum(amount) as customer_lifetime_value
from {{ ref('stg_customers') }}
left join {{ ref('orders') }} using (customer_id)
group by all
