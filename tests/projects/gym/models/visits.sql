select
    n as visit_id,
    1 + (n * n + n // 7) % 40 as member_id,
    timestamp '2023-01-01 06:00:00' + to_hours(n * 13) as visited_at,
    case when n % 7 = 0 then 'cancelled' else 'attended' end as status,
    n % 5 = 0 as is_coached,
    20 + n * 37 % 71 as minutes,
    cast(4 + n * 53 % 1700 / 100 as decimal(10, 2)) as fee
from range(1, 1001) as numbers (n)
