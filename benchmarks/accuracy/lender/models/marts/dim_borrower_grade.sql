with p as (
  select borrower_key, {{ pick("borrower_key || '-' || n",'g',['A','B','C','D']) }} as risk_grade, joined_dt + cast(n * 330 as integer) as eff_from_dt
  from {{ ref('dim_borrower') }}, range(3) t(n) where n <= borrower_key % 3)
select *, lead(eff_from_dt) over w as eff_to_dt, lead(eff_from_dt) over w is null as is_latest
from p window w as (partition by borrower_key order by eff_from_dt)
