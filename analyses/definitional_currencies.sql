-- "What were invoiced billings in March 2025?"
-- `amount` is in each invoice's own currency, so its sum adds rupiah to dollars.
select sum(amount) as tempting, sum(amount_usd) as correct
from {{ ref('invoices') }}
where issued_on between date '2025-03-01' and date '2025-03-31'
    and status <> 'void'
    and customer_id in (select customer_id from {{ ref('customers') }} where not is_test)
