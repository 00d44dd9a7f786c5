{% set key = 'subscriptions.subscription_id' %}

with versions as (
    select
        subscriptions.subscription_id,
        subscriptions.cancelled_on,
        {{ add_days('subscriptions.started_on', '(versions.n - 1) * ' ~ draw('change interval', key, 90, 400)) }} as changed_on,
        least(4, subscriptions.size_class + {{ draw('first plan', key, 0, 1) }}
            + (versions.n - 1) * {{ draw('upgrades', key, 0, 1) }}) as plan_id,
        subscriptions.size_class * subscriptions.size_class * {{ draw('seats', key, 3, 9) }}
            + (versions.n - 1) * {{ draw('added seats', key, 1, 4) }} as seats
    from {{ ref('raw_subscriptions') }} as subscriptions
    cross join ({{ integers(3) }}) as versions
    where versions.n <= {{ draw('versions', key, 1, 3) }}
)

select subscription_id, changed_on, plan_id, seats
from versions
where changed_on <= {{ company_last_day() }}
    and (cancelled_on is null or changed_on < cancelled_on)
