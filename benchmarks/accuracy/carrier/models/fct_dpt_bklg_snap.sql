select d * 100 + m as snap_id, d as dpt_id, last_day(date '2024-01-01' + to_months(m::int)) as snap_dt, 5 + (md5_number_lower(snap_id || 'a') % 90)::int as held_qty
from range(1, 8) a(d), range(24) b(m)
