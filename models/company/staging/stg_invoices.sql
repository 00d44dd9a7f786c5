with billing_days as (
    select
        subscriptions.subscription_id * 100 + months.month_index as invoice_key,
        subscriptions.subscription_id,
        subscriptions.customer_id,
        months.month_start,
        {{ add_days('months.month_start', draw('billing day', 'subscriptions.subscription_id', 0, 'months.day_count - 1')) }} as issued_on
    from {{ ref('raw_subscriptions') }} as subscriptions
    cross join {{ ref('raw_months') }} as months
)

select
    billing_days.invoice_key,
    billing_days.subscription_id,
    billing_days.customer_id,
    billing_days.issued_on,
    {{ add_days('billing_days.issued_on', draw('days to pay', 'billing_days.invoice_key', 2, 45)) }} as pays_on,
    {{ chance('void invoice', 'billing_days.invoice_key', 2) }} as is_void,
    customers.currency,
    terms.mrr_cents as usd_cents,
    {{ quotient('terms.mrr_cents * rates.units_per_10000_usd', 10000) }} as local_cents
from billing_days
inner join {{ ref('stg_plan_terms') }} as terms
    on billing_days.subscription_id = terms.subscription_id
    and billing_days.issued_on >= terms.valid_from
    and (terms.valid_to is null or billing_days.issued_on < terms.valid_to)
inner join {{ ref('raw_customers') }} as customers on billing_days.customer_id = customers.customer_id
inner join {{ ref('raw_rates') }} as rates
    on customers.currency = rates.currency and billing_days.month_start = rates.month_start
