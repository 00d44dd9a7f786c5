with months as (
    select month_start, max(date_day) as month_end, count(*) as day_count
    from {{ ref('raw_days') }}
    group by month_start
)

select
    row_number() over (order by months.month_start) as month_index,
    months.month_start,
    months.month_end,
    months.day_count,
    seasons.demand_percent
from months
inner join {{ ref('seed_seasons') }} as seasons
    on extract(month from months.month_start) = seasons.month_of_year
