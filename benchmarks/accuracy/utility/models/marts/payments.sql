select
    cast(i + 1 as integer) as payment_id,
    1 + {{ pick('payments.bill_id', 1500) }} as bill_id,
    ['direct_debit', 'card', 'bank_transfer', 'cash'][1 + {{ pick('payments.method', 4) }}] as method,
    ['cleared', 'cleared', 'cleared', 'cleared', 'bounced'][1 + {{ pick('payments.payment_result', 5) }}] as payment_result,
    timestamp '2024-07-01' + to_minutes({{ pick('payments.received_at', 790560) }}) as received_at,
    cast(15 + {{ pick('payments.paid_gbp', 88500) }} * 0.01 as decimal(12, 2)) as paid_gbp
from range(1400) as numbers (i)
