select shpmt_id * 10 + n as scan_id, shpmt_id, ['PU','HB','OD'][n + 1] as evt_cd, shp_dt + n::int // 2 as scan_dt
from {{ ref('fct_shpmt') }}, range(3) t(n)
where sts_cd <> 'VD' and n <= (md5_number_lower(shpmt_id || 'a') % 3)::int
