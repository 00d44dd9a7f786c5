-- "How many journal entries were there in March 2025?"
-- Void and pending entries stay in the table but are not in the books.
select
    count(*) as tempting,
    count(case when status = 'posted' then 1 end) as correct
from {{ ref('journal_entries') }}
where effective_date between date '2025-03-01' and date '2025-03-31'
