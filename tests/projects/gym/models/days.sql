select date '2023-01-01' + cast(n as integer) as date_day
from range(731) as numbers (n)
