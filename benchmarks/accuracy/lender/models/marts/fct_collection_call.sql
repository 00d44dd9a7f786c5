select loan_key, least(funded_dt + 35 + {{ draw('loan_key * 10 + n','d',200) }}, date '2025-12-31') as call_dt,
  {{ pick('loan_key * 10 + n','o',['PTP','NA','NA','RTP']) }} as outcome_cd, 20 + {{ draw('loan_key * 10 + n','s',600) }} as talk_secs
from {{ ref('fct_loan') }}, range(4) t(n) where status_cd in ('DLQ', 'CO') and n <= loan_key % 4
