select
    changes.subscription_id,
    subscriptions.customer_id,
    changes.plan_id,
    changes.seats,
    changes.seats * {{ to_cents('plans.price_per_seat') }} as mrr_cents,
    changes.changed_on as valid_from,
    coalesce(
        lead(changes.changed_on) over (partition by changes.subscription_id order by changes.changed_on),
        subscriptions.cancelled_on
    ) as valid_to
from {{ ref('raw_plan_changes') }} as changes
inner join {{ ref('raw_subscriptions') }} as subscriptions on changes.subscription_id = subscriptions.subscription_id
inner join {{ ref('seed_plans') }} as plans on changes.plan_id = plans.plan_id
