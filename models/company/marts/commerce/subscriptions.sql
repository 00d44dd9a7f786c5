select
    subscriptions.subscription_id,
    subscriptions.customer_id,
    case when subscriptions.cancelled_on is null then 'active' else 'cancelled' end as status,
    subscriptions.started_on,
    subscriptions.cancelled_on,
    {{ from_cents('last_terms.mrr_cents') }} as mrr_at_cancellation
from {{ ref('raw_subscriptions') }} as subscriptions
left join {{ ref('stg_plan_terms') }} as last_terms
    on subscriptions.subscription_id = last_terms.subscription_id
    and subscriptions.cancelled_on = last_terms.valid_to
