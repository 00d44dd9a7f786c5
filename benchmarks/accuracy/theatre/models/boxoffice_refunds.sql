select booking_key * 10 + n as refund_key, booking_key, venue_key, booked_date + (md5_number_lower(booking_key || '-' || n || 'a') % 25)::int as refund_date, ['card', 'card', 'credit voucher'][1 + (md5_number_lower(booking_key || '-' || n || 'b') % 3)::int] as refunded_as, (face_value_gbp / 2)::decimal(12,2) as refund_gbp
from {{ ref('boxoffice_bookings') }} join {{ ref('crm_patrons') }} using (patron_key), range(2) t(n)
where booking_state = 'paid' and not is_house_account and (md5_number_lower(booking_key || '-' || n || 'c') % 12)::int = 0 and refund_date < date '2026-01-01'
