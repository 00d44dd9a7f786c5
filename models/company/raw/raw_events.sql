{% set key = 'users.user_id * 200 + months.month_index * 4 + slots.n' %}

with visits as (
    select
        {{ key }} as event_key,
        users.user_id,
        users.customer_id,
        users.created_on,
        {{ add_days('months.month_start', draw('event day', key, 0, 'months.day_count - 1')) }} as occurred_on
    from {{ ref('raw_users') }} as users
    cross join {{ ref('raw_months') }} as months
    cross join ({{ integers(4) }}) as slots
    where {{ chance('visits', key, 'users.engagement_percent') }}
)

select
    visits.event_key,
    visits.user_id,
    visits.customer_id,
    {{ pick('event type', 'visits.event_key', {'login': 40, 'report_viewed': 25, 'catalog_edited': 15, 'export': 8, 'background_sync': 12}) }} as event_type,
    {{ pick('platform', 'visits.event_key', {'web': 55, 'iOS': 27, 'Android': 18}) }} as platform,
    {{ draw_time('event time', 'visits.event_key', 'visits.occurred_on') }} as occurred_at
from visits
inner join {{ ref('raw_days') }} as days on visits.occurred_on = days.date_day
inner join {{ ref('raw_subscriptions') }} as subscriptions
    on visits.customer_id = subscriptions.customer_id and subscriptions.is_first
where visits.occurred_on >= visits.created_on
    and (subscriptions.cancelled_on is null or visits.occurred_on < subscriptions.cancelled_on)
    and (not days.is_weekend or {{ chance('weekend visit', 'visits.event_key', 45) }})
