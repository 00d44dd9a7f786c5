select
    n as member_id,
    ['basic', 'plus', 'student'][1 + n % 3] as plan,
    date '2023-01-01' + cast(n * 11 as integer) as joined_on
from range(1, 41) as numbers (n)
