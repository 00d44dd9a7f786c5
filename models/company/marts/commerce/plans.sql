select plan_id, plan_name, price_per_seat
from {{ ref('seed_plans') }}
