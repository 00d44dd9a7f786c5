select orders.order_id
from {{ ref('orders') }} as orders
left join {{ ref('order_lines') }} as items on orders.order_id = items.order_id
group by orders.order_id, orders.subtotal
having coalesce(sum(items.line_amount), 0) <> orders.subtotal
