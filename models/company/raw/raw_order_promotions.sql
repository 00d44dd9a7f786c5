select orders.order_id, promotions.promotion_id, promotions.discount_percent
from {{ ref('raw_orders') }} as orders
cross join {{ ref('seed_promotions') }} as promotions
where {{ chance('promotion', 'orders.order_id * 10 + promotions.promotion_id', 13) }}
