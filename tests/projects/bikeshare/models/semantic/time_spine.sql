select date '2024-01-01' + cast(n as integer) as date_day
from range(1096) as days (n)
