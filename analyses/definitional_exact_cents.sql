-- "What was rupiah payout volume in fiscal year 2026?"
-- Above about 70 trillion, neighbouring doubles are more than a cent apart.
select
    sum(cast(debit_amount as {{ adapter.dispatch('type_double', 'ledgerbench_dbt')() }})) as tempting,
    sum(debit_amount) as correct
from {{ ref('journal_lines') }}
where account_id = 2300
    and currency = 'IDR'
    and effective_date between date '2025-02-01' and date '2026-01-31'
    and journal_entry_id in (select journal_entry_id from {{ ref('journal_entries') }} where status = 'posted')
