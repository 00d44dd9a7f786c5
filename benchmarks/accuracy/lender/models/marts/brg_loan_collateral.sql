{{ config(schema='risk') }}
select loan_key, collateral_cd, cast(1000 + 500 * {{ draw('loan_key || collateral_cd','v',50) }} as decimal(12,2)) as appraised_amt
from {{ ref('fct_loan') }}, (values ('VEH'), ('RE'), ('DEP')) t(collateral_cd)
where product_cd in ('AU', 'HI') and {{ draw('loan_key || collateral_cd','c',3) }} > 0
