-- "What was operating expense in USD in March 2025?"
-- Most costs are booked two or three levels below the account Operating expenses.
select
    sum(case when tree.parent_account_name = 'Operating expenses' then debit_amount - credit_amount end) as tempting,
    sum(case when tree.level_2_account = 'Operating expenses' then debit_amount - credit_amount end) as correct
from {{ ref('journal_lines') }} as book
inner join {{ ref('account_ancestry') }} as tree on book.account_id = tree.account_id
where currency = 'USD'
    and effective_date between date '2025-03-01' and date '2025-03-31'
    and journal_entry_id in (select journal_entry_id from {{ ref('journal_entries') }} where status = 'posted')
