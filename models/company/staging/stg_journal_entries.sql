{% set key = 'postings.posting_id * 2 + copies.n' %}

-- Some postings were keyed in twice. The second copy was voided, or was never approved.
with entries as (
    select
        postings.*,
        {{ key }} as entry_key,
        case
            when copies.n = 2 then {{ pick('copy status', key, {'void': 65, 'pending': 35}) }}
            when postings.is_voided then 'void'
            else 'posted'
        end as status,
        case
            when {{ chance('late posting', key, 12) }} then {{ draw('long delay', key, 5, 40) }}
            else {{ draw('short delay', key, 0, 2) }}
        end as days_to_post
    from {{ ref('stg_postings') }} as postings
    cross join ({{ integers(2) }}) as copies
    where copies.n = 1 or {{ chance('keyed twice', key, 9) }}
)

select
    cast(row_number() over (order by entry_key) as bigint) as journal_entry_id,
    source,
    memo,
    status,
    effective_date,
    case
        when status <> 'pending' then {{ draw_time(
            'posting time', 'entry_key', 'least(' ~ add_days('effective_date', 'days_to_post') ~ ', ' ~ company_last_day() ~ ')'
        ) }}
    end as posted_at,
    currency,
    debit_account_id,
    credit_account_id,
    cents,
    split_account_id,
    split_cents
from entries
