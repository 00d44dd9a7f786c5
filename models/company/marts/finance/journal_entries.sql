select
    journal_entry_id,
    source,
    memo,
    status,
    effective_date,
    posted_at,
    currency,
    {{ from_cents('cents') }} as entry_total
from {{ ref('stg_journal_entries') }}
