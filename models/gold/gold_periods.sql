with days as (
    select
        date_day,
        month_start,
        extract(year from date_day) as calendar_year,
        extract(quarter from date_day) as calendar_quarter,
        extract(year from date_day) + case when extract(month from date_day) >= 2 then 1 else 0 end as fiscal_year
    from {{ ref('calendar_days') }}
)

select 'month' as period_type, min(date_day) as start_date, max(date_day) as end_date
from days
group by month_start

union all
select 'quarter', min(date_day), max(date_day)
from days
group by calendar_year, calendar_quarter
having count(*) >= 90

union all
select 'fiscal year', min(date_day), max(date_day)
from days
group by fiscal_year
having count(*) >= 365
