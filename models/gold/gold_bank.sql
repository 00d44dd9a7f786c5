with totals as (
    select
        start_date,
        end_date,
        count(*) as statement_line_count,
        sum(signed_amount) as net_bank_movement,
        -sum(least(signed_amount, 0)) as bank_withdrawals,
        count(journal_line_id) as matched_statement_lines,
        count(*) - count(journal_line_id) as unmatched_statement_lines,
        coalesce(sum(case when journal_line_id is null then abs(signed_amount) end), 0) as unreconciled_value
    from {{ ref('bank_matches') }}
    inner join {{ ref('gold_periods') }} on statement_date between start_date and end_date
    group by start_date, end_date
)

{{ gold_rows('totals', [
    'statement_line_count', 'net_bank_movement', 'bank_withdrawals',
    'matched_statement_lines', 'unmatched_statement_lines', 'unreconciled_value',
]) }}
