select subscription_id, plan_id, seats, valid_from, valid_to, valid_to is null as is_current
from {{ ref('stg_plan_terms') }}
