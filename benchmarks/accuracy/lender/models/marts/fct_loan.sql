select 5000 + app_key as loan_key, app_key, borrower_key, 1 + {{ draw('app_key','br',6) }} as branch_key,
  {{ pick('app_key','p',['PL','PL','AU','HI','WC']) }} as product_cd,
  {{ pick('app_key','ls',['CUR','CUR','CUR','CUR','CUR','DLQ','PIF','PIF','CO','VD']) }} as status_cd,
  decided_dt + 1 as signed_dt, decided_dt + 2 + app_key % 11 as funded_dt,
  cast(requested_amt - 250 * (app_key % 4) as decimal(12,2)) as principal_amt,
  cast({{ pick('app_key','f',[95,150,150,295]) }} as decimal(12,2)) as orig_fee_amt,
  cast(6 + {{ draw('app_key','apr',1800) }} / 100 as decimal(5,2)) as apr_pct,
  {{ pick('app_key','t',[12,24,36,48]) }} as term_months,
  nullif({{ pick('app_key','pr',['','','AUTOPAY','AUTOPAY,LOYAL','SPRING,LOYAL']) }}, '') as promo_cds
from {{ ref('fct_application') }} where decision_cd = 'A'
