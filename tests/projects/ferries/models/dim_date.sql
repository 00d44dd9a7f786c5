select
    n as date_key,
    date '2023-01-01' + n::integer as full_date,
    date '2022-01-01' + n::integer as same_date_last_year
from range(400) as days (n)
