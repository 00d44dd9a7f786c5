{{ config(schema='risk') }}
with m as (select last_day(cast(d as date)) as as_of_dt from generate_series(date '2024-01-01', date '2025-12-01', interval 1 month) t(d))
select loan_key, as_of_dt,
  cast(principal_amt * (1 - date_diff('month', funded_dt, as_of_dt) / term_months) as decimal(12,2)) as outstanding_amt,
  {{ pick("loan_key || '-' || as_of_dt",'dpd',[0,0,0,0,0,0,12,30,45,95]) }} as dpd
from {{ ref('fct_loan') }} join m on as_of_dt >= funded_dt and date_diff('month', funded_dt, as_of_dt) < term_months
where status_cd <> 'VD'
