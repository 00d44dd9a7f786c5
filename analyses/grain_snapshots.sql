-- "What was MRR in March 2025?"
-- March has two snapshots, and most subscriptions are in both.
select
    sum(mrr) as tempting,
    sum(case when snapshot_date = date '2025-03-31' then mrr end) as correct
from {{ ref('mrr_snapshots') }}
where snapshot_date between date '2025-03-01' and date '2025-03-31'
    and customer_id in (select customer_id from {{ ref('customers') }} where not is_test)
