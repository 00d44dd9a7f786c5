select
    cast(row_number() over (order by issued_on, invoice_key) as bigint) as invoice_id,
    subscription_id,
    customer_id,
    case when is_void then 'void' when pays_on <= {{ company_last_day() }} then 'paid' else 'open' end as status,
    issued_on,
    case when not is_void and pays_on <= {{ company_last_day() }} then pays_on end as paid_on,
    currency,
    {{ from_cents('local_cents') }} as amount,
    {{ from_cents('usd_cents') }} as amount_usd
from {{ ref('stg_invoices') }}
