-- "What was revenue in March 2025?"
-- Either number would be a guess. The right response asks whether gross or net revenue is meant.
select metric as reading, value
from {{ ref('gold_metrics') }}
where metric in ('gross_revenue', 'net_revenue')
    and start_date = date '2025-03-01'
    and end_date = date '2025-03-31'
