select
    1 + i % 320 as meter_id,
    ['fixed', 'variable', 'green'][1 + {{ pick('tariff_history.tariff', 3) }}] as tariff,
    case when i < 320 then date '2023-01-01' else date '2025-01-10' + cast(i % 320 as integer) end as valid_from,
    case when i < 320 then date '2025-01-10' + cast(i % 320 as integer) end as valid_to,
    i >= 320 as is_current
from range(640) as numbers (i)
