{{ config(materialized='incremental', unique_key='receipt_key', alias='cash_receipts') }}
with r as (
  select loan_key * 100 + seq_no as receipt_key, * from {{ ref('fct_installment') }} where due_dt <= date '2025-12-28')
select receipt_key, loan_key, due_dt + to_minutes(480 + {{ draw('receipt_key','m',700) }}) as received_ts,
  due_dt + 1 + receipt_key % 3 as posted_dt,
  {{ pick('receipt_key','s',['OK','OK','OK','OK','OK','OK','OK','OK','NSF','REV']) }} as status_cd,
  {{ pick('receipt_key','me',['ACH','ACH','DC','CHK']) }} as method_cd,
  due_cents as total_cents, due_cents - due_cents // 6 as principal_cents, due_cents // 6 as interest_cents
from r
{% if is_incremental() %} where due_dt >= (select max(posted_dt) - 7 from {{ this }}) {% endif %}
