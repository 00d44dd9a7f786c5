with days as (
    select n as day_index, {{ add_days(company_first_day(), 'n - 1') }} as date_day
    from ({{ integers(company_day_count()) }}) as numbers
)

select
    day_index,
    date_day,
    cast({{ dbt.date_trunc('month', 'date_day') }} as date) as month_start,
    -- The first day is a Monday.
    (day_index - 1) % 7 >= 5 as is_weekend
from days
