select
    cast(i + 1 as integer) as outage_id,
    ['Highlands', 'Coast', 'Valley', 'Metro'][1 + {{ pick('outages.outage_district', 4) }}] as outage_district,
    ['storm', 'equipment', 'vegetation', 'third_party'][1 + {{ pick('outages.cause', 4) }}] as cause,
    {{ pick('outages.is_planned', 100) }} < 25 as is_planned,
    timestamp '2024-07-01' + to_minutes({{ pick('outages.started_at', 790560) }}) as started_at,
    1 + {{ pick('outages.duration_minutes', 600) }} as duration_minutes,
    cast(100 + {{ pick('outages.repair_cost_gbp', 1190000) }} * 0.01 as decimal(12, 2)) as repair_cost_gbp
from range(260) as numbers (i)
