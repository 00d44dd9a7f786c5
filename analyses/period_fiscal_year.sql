-- "How many journal entries were there in fiscal year 2025?"
-- The fiscal year starts in February and is named for the year in which it ends.
select
    count(case when effective_date between date '2025-01-01' and date '2025-12-31' then 1 end) as tempting,
    count(case when effective_date between date '2024-02-01' and date '2025-01-31' then 1 end) as correct
from {{ ref('journal_entries') }}
where status = 'posted'
