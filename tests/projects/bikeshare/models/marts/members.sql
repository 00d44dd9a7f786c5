select
    cast(n as integer) as member_id,
    'rider' || n || '@example.com' as email,
    ['app', 'kiosk', 'employer'][1 + n % 7 % 3] as signup_channel,
    n % 17 = 0 as is_staff,
    date '2024-01-01' + cast(n * 37 % 360 as integer) as joined_on
from range(1, 321) as numbers (n)
