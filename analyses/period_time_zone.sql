-- "How many user actions were there in March 2025?"
-- An evening in New York is already the next day in UTC.
{% set march = "between date '2025-03-01' and date '2025-03-31'" %}
select
    count(case when cast(occurred_at as date) {{ march }} then 1 end) as tempting,
    count(case when {{ local_day('occurred_at') }} {{ march }} then 1 end) as correct
from {{ ref('events') }}
where event_type <> 'background_sync'
    and customer_id in (select customer_id from {{ ref('customers') }} where not is_test)
