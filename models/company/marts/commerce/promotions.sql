select
    cast(promotion_id as bigint) as promotion_id,
    promotion_code,
    promotion_name,
    cast(discount_percent as bigint) as discount_percent
from {{ ref('seed_promotions') }}
