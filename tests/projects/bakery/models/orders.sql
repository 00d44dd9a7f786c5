select
    orders.order_id,
    orders.customer_id,
    orders.order_date,
    orders.status,
    sum(case when payment_method = 'credit_card' then amount else 0 end) as credit_card_amount,
    sum(case when payment_method = 'coupon' then amount else 0 end) as coupon_amount,
    sum(amount) as amount
from {{ ref('stg_orders') }} as orders
left join {{ ref('stg_payments') }} using (order_id)
group by all
