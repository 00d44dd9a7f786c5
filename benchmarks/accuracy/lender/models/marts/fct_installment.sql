select loan_key, cast(n as integer) as seq_no, cast(funded_dt + to_months(cast(n as integer)) as date) as due_dt,
  cast(principal_amt * 100 / term_months + principal_amt * apr_pct / 24 as bigint) as due_cents
from {{ ref('fct_loan') }}, range(1, 49) t(n) where n <= term_months and status_cd <> 'VD'
