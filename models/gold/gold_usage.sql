with actions as (
    select user_id, {{ local_day('occurred_at') }} as occurred_on
    from {{ ref('events') }}
    where event_type <> 'background_sync'
        and customer_id in (select customer_id from {{ ref('customers') }} where not is_test)
),

totals as (
    select start_date, end_date, count(*) as user_actions
    from actions
    inner join {{ ref('gold_periods') }} on occurred_on between start_date and end_date
    group by start_date, end_date
),

windows as (
    select
        start_date,
        end_date,
        count(distinct case when occurred_on >= {{ add_days('end_date', -6) }} then user_id end) as active_users_7d,
        count(distinct user_id) as active_users_30d
    from actions
    inner join {{ ref('gold_periods') }} on occurred_on between {{ add_days('end_date', -29) }} and end_date
    group by start_date, end_date
)

{{ gold_rows('totals', ['user_actions']) }}
union all
{{ gold_rows('windows', ['active_users_7d', 'active_users_30d']) }}
