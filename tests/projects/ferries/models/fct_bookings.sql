select
    md5(booking_id || '-' || line_number) as line_key,
    booking_id,
    line_number,
    sailing_date_key,
    sailing_date_key + booking_id % 9 as paid_fk,
    booking_fee,
    10 + (booking_id * line_number) % 37 as amount
from {{ ref('stg_bookings') }}
cross join range(1, 3) as lines (line_number)
