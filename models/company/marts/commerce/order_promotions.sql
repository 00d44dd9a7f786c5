select order_id, cast(promotion_id as bigint) as promotion_id
from {{ ref('raw_order_promotions') }}
