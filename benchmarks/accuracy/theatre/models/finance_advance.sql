select v * 100 + m as advance_key, v as venue_key, last_day(date '2024-01-01' + to_months(m::int)) as as_at_date, (3000 + (md5_number_lower(advance_key || 'a') % 800000)::int / 100)::decimal(12,2) as advance_gbp
from range(1, 5) a(v), range(24) b(m)
