-- "What was the receivables balance in USD on 31 March 2025?"
-- Entries posted in April with a March effective date belong to March.
select
    sum(case when {{ local_day('posted_at') }} <= date '2025-03-31' then debit_amount - credit_amount end) as tempting,
    sum(case when effective_date <= date '2025-03-31' then debit_amount - credit_amount end) as correct
from {{ ref('journal_lines') }}
where account_id = 1200
    and currency = 'USD'
    and journal_entry_id in (select journal_entry_id from {{ ref('journal_entries') }} where status = 'posted')
