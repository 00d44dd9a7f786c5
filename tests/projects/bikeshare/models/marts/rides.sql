select
    ride_id,
    member_id,
    station_id,
    status,
    bike_type,
    started_at,
    started_at + to_minutes(planned_minutes) + to_hours(ride_id % 5 * 18) as billed_at,
    case when status = 'cancelled' then 0 else planned_minutes end as duration_minutes,
    cast(
        1.00 + planned_minutes * case when bike_type = 'electric' then 0.17 else 0.09 end
        as decimal(10, 2)
    ) as fare
from {{ ref('int_trips') }}
