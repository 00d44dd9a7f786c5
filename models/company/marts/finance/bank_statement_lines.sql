select
    cast(row_number() over (order by statement_date, activity_key) as bigint) as statement_line_id,
    statement_date,
    description,
    {{ format_accounting('signed_cents') }} as amount
from {{ ref('raw_bank_activity') }}
