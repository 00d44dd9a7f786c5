-- Posted subscription income equals the invoices of real customers, in each currency.
with amounts as (
    select currency, amount
    from {{ ref('invoices') }}
    where status <> 'void' and customer_id in (select customer_id from {{ ref('customers') }} where not is_test)

    union all
    select currency, debit_amount - credit_amount
    from {{ ref('journal_lines') }}
    where account_id = 4100
        and journal_entry_id in (select journal_entry_id from {{ ref('journal_entries') }} where status = 'posted')
)

select currency, sum(amount) as difference
from amounts
group by currency
having sum(amount) <> 0
