select loan_key * 100 + seq_no as fee_key, loan_key, {{ pick('loan_key * 100 + seq_no','ft',['LT','LT','RT','DOC']) }} as fee_type_cd,
  due_dt + 10 as assessed_dt, {{ pick('loan_key * 100 + seq_no','fc',[1500,2500,2500,3900]) }} as fee_cents,
  {{ draw('loan_key * 100 + seq_no','w',5) }} = 0 as is_waived
from {{ ref('fct_installment') }} where due_dt <= date '2025-12-20' and {{ draw('loan_key * 100 + seq_no','has',6) }} = 0
