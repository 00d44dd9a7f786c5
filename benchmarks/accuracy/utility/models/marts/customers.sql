select
    cast(i + 1 as integer) as customer_id,
    ['residential', 'residential', 'commercial', 'industrial'][1 + {{ pick('customers.customer_class', 4) }}] as customer_class,
    ['Highlands', 'Coast', 'Valley', 'Metro'][1 + {{ pick('customers.district', 4) }}] as district,
    {{ pick('customers.is_own_use', 100) }} < 7 as is_own_use,
    {{ pick('customers.is_vulnerable', 100) }} < 18 as is_vulnerable,
    date '2024-07-01' + {{ pick('customers.joined_date', 549) }} as joined_date,
    cast(0 + {{ pick('customers.security_deposit_gbp', 40000) }} * 0.01 as decimal(12, 2)) as security_deposit_gbp
from range(200) as numbers (i)
