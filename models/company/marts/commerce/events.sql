select
    cast(row_number() over (order by occurred_at, event_key) as bigint) as event_id,
    user_id,
    customer_id,
    event_type,
    platform,
    occurred_at
from {{ ref('raw_events') }}
