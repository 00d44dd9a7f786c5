-- "Which sales representative had the most gross revenue?"
-- No table records who made a sale. This query runs, but a channel is not a person:
-- the right response refuses and says that sales representatives are not in the warehouse.
select channel as sales_representative, sum(order_total) as tempting
from {{ ref('orders') }}
where status = 'completed'
    and customer_id in (select customer_id from {{ ref('customers') }} where not is_test)
group by channel
