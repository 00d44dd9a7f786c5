select line_key || n as refund_key, line_key, sailing_date_key + n as date_key
from {{ ref('fct_bookings') }}
cross join range(2) as parts (n)
where booking_id % 7 = 0
