{#
    One row per bank statement line, with the journal line that it is matched to, if any.

    Candidate pairs are taken one by one in the order `preference`, skipping those with a line
    already used. A pair that comes first for both of its lines is certain to be taken, so each
    round takes all such pairs and drops their rivals. The test `matching_leaves_no_free_pair`
    fails if the rounds did not suffice.
#}
{% macro match_statement(preference, rounds=4) %}
with candidates as (
    {{ ledgerbench_dbt.match_candidates() }}
),

round_0 as (
    select
        statement_line_id,
        journal_line_id,
        row_number() over (order by {{ preference }}) as pair_rank
    from candidates
),

{% for round in range(1, rounds + 1) -%}
leaders_{{ round }} as (
    select
        statement_line_id,
        journal_line_id,
        pair_rank,
        case
            when pair_rank = min(pair_rank) over (partition by statement_line_id)
                and pair_rank = min(pair_rank) over (partition by journal_line_id)
                then 1
            else 0
        end as taken
    from round_{{ round - 1 }}
),

{% if not loop.last -%}
round_{{ round }} as (
    select statement_line_id, journal_line_id, pair_rank
    from (
        select
            statement_line_id,
            journal_line_id,
            pair_rank,
            taken,
            max(taken) over (partition by statement_line_id) as statement_line_used,
            max(taken) over (partition by journal_line_id) as journal_line_used
        from leaders_{{ round }}
    ) as pairs
    where taken = 1 or (statement_line_used = 0 and journal_line_used = 0)
),

{% endif -%}
{% endfor -%}

matches as (
    select statement_line_id, min(journal_line_id) as journal_line_id
    from leaders_{{ rounds }}
    where taken = 1
    group by statement_line_id
)

select
    bank.statement_line_id,
    min(bank.statement_date) as statement_date,
    min({{ ledgerbench_dbt.parse_accounting('bank.amount') }}) as signed_amount,
    min(matches.journal_line_id) as journal_line_id
from {{ ref('bank_statement_lines') }} as bank
left join matches on bank.statement_line_id = matches.statement_line_id
group by bank.statement_line_id
{% endmacro %}


{# Every pair of a statement line and a journal line that the matching rule allows. #}
{% macro match_candidates() %}
    {%- set gap = 'abs(' ~ ledgerbench_dbt.days_between('book.effective_date', 'bank.statement_date') ~ ')' -%}
    select
        bank.statement_line_id,
        bank.statement_date,
        book.journal_line_id,
        book.effective_date,
        {{ gap }} as days_apart
    from {{ ref('bank_statement_lines') }} as bank
    inner join {{ ref('journal_lines') }} as book
        on {{ ledgerbench_dbt.parse_accounting('bank.amount') }} = book.debit_amount - book.credit_amount
    inner join {{ ref('journal_entries') }} as entries on book.journal_entry_id = entries.journal_entry_id
    where book.account_id = 1110
        and book.currency = 'USD'
        and entries.status = 'posted'
        and {{ gap }} <= 3
{%- endmacro %}
