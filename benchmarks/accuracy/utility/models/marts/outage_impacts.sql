select
    1 + i % 260 as outage_id,
    1 + (i * 7) % 199 as customer_id,
    cast(0 + {{ pick('outage_impacts.compensation_gbp', 9000) }} * 0.01 as decimal(12, 2)) as compensation_gbp
from range(700) as numbers (i)
