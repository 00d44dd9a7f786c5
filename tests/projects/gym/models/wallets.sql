select
    member_id,
    last_day(date '2023-01-01' + to_months(cast(n as integer))) as counted_on,
    (member_id * 17 + n * n * 5) % 90 as credit
from {{ ref('members') }}, range(18) as numbers (n)
