select
    cast(i + 1 as integer) as meter_id,
    1 + {{ pick('meters.customer_id', 200) }} as customer_id,
    ['electricity', 'electricity', 'gas'][1 + {{ pick('meters.fuel', 3) }}] as fuel,
    ['smart', 'smart', 'traditional', 'prepayment'][1 + {{ pick('meters.meter_type', 4) }}] as meter_type,
    date '2024-07-01' + {{ pick('meters.installed_date', 549) }} as installed_date,
    case when {{ pick('meters.removed_date10', 10) }} = 0 then installed_date + 30 + {{ pick('meters.removed_date47', 100) }} end as removed_date,
    5 + {{ pick('meters.capacity_kw', 146) }} as capacity_kw
from range(320) as numbers (i)
