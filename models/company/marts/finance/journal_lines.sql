with sides as (
    select
        entries.journal_entry_id,
        numbers.n as line_number,
        case numbers.n
            when 1 then entries.debit_account_id
            when 2 then entries.credit_account_id
            else entries.split_account_id
        end as account_id,
        entries.effective_date,
        entries.posted_at,
        entries.currency,
        case numbers.n when 1 then entries.cents else 0 end as debit_cents,
        case numbers.n when 1 then 0 when 2 then entries.cents - entries.split_cents else entries.split_cents end as credit_cents
    from {{ ref('stg_journal_entries') }} as entries
    cross join ({{ integers(3) }}) as numbers
    where numbers.n < 3 or entries.split_cents > 0
)

select
    journal_entry_id * 10 + line_number as journal_line_id,
    journal_entry_id,
    line_number,
    account_id,
    effective_date,
    posted_at,
    currency,
    {{ from_cents('debit_cents') }} as debit_amount,
    {{ from_cents('credit_cents') }} as credit_amount
from sides
