with posted as (
    select * from {{ ref('journal_entries') }} where status = 'posted'
),

daily as (
    select
        posted.effective_date,
        posted.currency,
        book.account_id,
        tree.level_2_account,
        tree.level_3_account,
        sum(book.debit_amount) as debits,
        sum(book.debit_amount) - sum(book.credit_amount) as net_debits
    from {{ ref('journal_lines') }} as book
    inner join posted on book.journal_entry_id = posted.journal_entry_id
    inner join {{ ref('account_ancestry') }} as tree on book.account_id = tree.account_id
    group by posted.effective_date, posted.currency, book.account_id, tree.level_2_account, tree.level_3_account
),

flows as (
    select
        start_date,
        end_date,
        currency,
        sum(debits) as debit_turnover,
        sum(case when account_id = 2300 and currency = 'IDR' then debits end) as rupiah_payout_volume,
        -sum(case when account_id = 4100 then net_debits end) as subscription_income,
        sum(case when level_2_account = 'Operating expenses' then net_debits end) as operating_expenses,
        sum(case when level_3_account = 'Personnel' then net_debits end) as personnel_cost,
        sum(case when level_3_account = 'Marketing' then net_debits end) as marketing_spend
    from daily
    inner join {{ ref('gold_periods') }} on effective_date between start_date and end_date
    group by start_date, end_date, currency
),

balances as (
    select
        start_date,
        end_date,
        currency,
        sum(case when level_2_account = 'Cash' then net_debits end) as cash_balance,
        sum(case when account_id = 1200 then net_debits end) as receivables_balance
    from daily
    inner join {{ ref('gold_periods') }} on effective_date <= end_date
    group by start_date, end_date, currency
),

entry_counts as (
    select start_date, end_date, count(*) as journal_entry_count
    from posted
    inner join {{ ref('gold_periods') }} on effective_date between start_date and end_date
    group by start_date, end_date
),

manual_entries as (
    select start_date, end_date, currency, sum(entry_total) as manual_journal_value
    from posted
    inner join {{ ref('gold_periods') }} on effective_date between start_date and end_date
    where source = 'manual'
    group by start_date, end_date, currency
)

{{ gold_rows(
    'flows',
    ['debit_turnover', 'subscription_income', 'operating_expenses', 'personnel_cost', 'marketing_spend'],
    'journal_line__currency',
) }}
union all
{{ gold_rows('flows', ['rupiah_payout_volume']) }}
union all
{{ gold_rows('balances', ['cash_balance', 'receivables_balance'], 'journal_line__currency') }}
union all
{{ gold_rows('entry_counts', ['journal_entry_count']) }}
union all
{{ gold_rows('manual_entries', ['manual_journal_value'], 'journal_entry__currency') }}
