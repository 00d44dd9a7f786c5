with real_customers as (
    select customer_id, {{ local_day('signed_up_at') }} as signed_up_on
    from {{ ref('customers') }}
    where not is_test
),

signups as (
    select start_date, end_date, count(*) as new_customers
    from real_customers
    inner join {{ ref('gold_periods') }} on signed_up_on between start_date and end_date
    group by start_date, end_date
),

movements as (
    select
        start_date,
        end_date,
        sum(case when started_on between start_date and end_date then 1 end) as new_subscriptions,
        sum(case when cancelled_on between start_date and end_date then 1 end) as subscription_churn,
        sum(case when cancelled_on between start_date and end_date then mrr_at_cancellation end) as dollar_churn
    from {{ ref('subscriptions') }}
    cross join {{ ref('gold_periods') }}
    where customer_id in (select customer_id from real_customers)
    group by start_date, end_date
),

-- Every period ends on a month's last day, which always has a snapshot.
closing as (
    select
        start_date,
        end_date,
        sum(mrr) as mrr,
        sum(mrr) * 12 as arr,
        sum(seats) as paid_seats,
        count(distinct customer_id) as subscribers,
        {{ ratio('sum(mrr)', 'count(distinct customer_id)') }} as mrr_per_subscriber
    from {{ ref('mrr_snapshots') }}
    inner join {{ ref('gold_periods') }} on snapshot_date = end_date
    where customer_id in (select customer_id from real_customers)
    group by start_date, end_date
),

billed as (
    select
        start_date,
        end_date,
        sum(case when issued_on between start_date and end_date then amount_usd end) as invoiced_billings,
        sum(case when paid_on between start_date and end_date then amount_usd end) as collected_billings
    from {{ ref('invoices') }}
    inner join {{ ref('gold_periods') }} on issued_on <= end_date and coalesce(paid_on, issued_on) >= start_date
    where status <> 'void' and customer_id in (select customer_id from real_customers)
    group by start_date, end_date
)

{{ gold_rows('signups', ['new_customers']) }}
union all
{{ gold_rows('movements', ['new_subscriptions', 'subscription_churn', 'dollar_churn']) }}
union all
{{ gold_rows('closing', ['mrr', 'arr', 'paid_seats', 'subscribers', 'mrr_per_subscriber']) }}
union all
{{ gold_rows('billed', ['invoiced_billings', 'collected_billings']) }}
