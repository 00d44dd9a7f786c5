select c * 1000 + m * 10 + p as balance_id, c as clinic_id, last_day(date '2024-01-01' + to_months(m::int)) as month_end, ['patient','insurer'][p + 1] as payer_type, (2000 + (md5_number_lower(balance_id || 'a') % 900000)::int / 100)::decimal(12,2) as balance
from range(1, 7) a(c), range(24) b(m), range(2) d(p)
