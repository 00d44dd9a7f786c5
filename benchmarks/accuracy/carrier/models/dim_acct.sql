select i as acct_id, 'Shipper ' || i as acct_nm, ['RET', 'RET', 'MFG', 'HLT'][1 + (md5_number_lower(i || 'a') % 4)::int] as seg_cd, case when i % 14 = 0 then 'Y' else 'N' end as intl_use_flg, ['EUR', 'GBP'][1 + (md5_number_lower(i || 'c') % 2)::int] as bill_ccy_cd
from range(1, 181) t(i)
