with snapshot_dates as (
    select {{ add_days('month_start', 14) }} as snapshot_date from {{ ref('raw_months') }}
    union all
    select month_end from {{ ref('raw_months') }}
)

select
    snapshot_dates.snapshot_date,
    terms.subscription_id,
    terms.customer_id,
    terms.plan_id,
    terms.seats,
    {{ from_cents('terms.mrr_cents') }} as mrr
from snapshot_dates
inner join {{ ref('stg_plan_terms') }} as terms
    on snapshot_dates.snapshot_date >= terms.valid_from
    and snapshot_dates.snapshot_date < coalesce(terms.valid_to, date '9999-12-31')
