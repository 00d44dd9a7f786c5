select n as booking_id, n % 300 as sailing_date_key, 2 + n % 3 as booking_fee
from range(600) as bookings (n)
