version: 2
semantic_models:
- name: borrowers
  model: ref('dim_borrower')
  entities:
  - name: borrower
    type: primary
    expr: borrower_key
  dimensions:
  - name: segment_cd
    type: categorical
  - name: state_cd
    type: categorical
  - name: is_staff
    type: categorical
- name: branches
  model: ref('dim_branch')
  entities:
  - name: branch
    type: primary
    expr: branch_key
  dimensions:
  - name: territory
    type: categorical
  - name: branch_nm
    type: categorical
- name: applications
  model: ref('fct_application')
  entities:
  - name: app
    type: primary
    expr: app_key
  - name: borrower
    type: foreign
    expr: borrower_key
  dimensions:
  - name: decision_cd
    type: categorical
  - name: channel_cd
    type: categorical
  - name: submitted_ts
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: submitted_ts
  measures:
  - name: app_rows
    agg: sum
    expr: '1'
- name: loans
  model: ref('fct_loan')
  entities:
  - name: loan
    type: primary
    expr: loan_key
  - name: borrower
    type: foreign
    expr: borrower_key
  - name: branch
    type: foreign
    expr: branch_key
  dimensions:
  - name: status_cd
    type: categorical
  - name: product_cd
    type: categorical
  - name: funded_dt
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: funded_dt
  measures:
  - name: principal_lent
    agg: sum
    expr: principal_amt
  - name: loan_rows
    agg: sum
    expr: '1'
  - name: upfront_fees
    agg: sum
    expr: orig_fee_amt
  - name: borrower_heads
    agg: count_distinct
    expr: borrower_key
- name: repayments
  model: ref('fct_repayment')
  entities:
  - name: receipt
    type: primary
    expr: receipt_key
  - name: loan
    type: foreign
    expr: loan_key
  dimensions:
  - name: status_cd
    type: categorical
  - name: method_cd
    type: categorical
  - name: posted_dt
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: posted_dt
  measures:
  - name: receipt_dollars
    agg: sum
    expr: total_cents / 100.0
  - name: interest_dollars
    agg: sum
    expr: interest_cents / 100.0
- name: fees
  model: ref('fct_fee')
  entities:
  - name: fee
    type: primary
    expr: fee_key
  - name: loan
    type: foreign
    expr: loan_key
  dimensions:
  - name: fee_type_cd
    type: categorical
  - name: is_waived
    type: categorical
  - name: assessed_dt
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: assessed_dt
  measures:
  - name: fee_dollars
    agg: sum
    expr: fee_cents / 100.0
- name: balances
  model: ref('fct_loan_balance')
  primary_entity: balance
  entities:
  - name: loan
    type: foreign
    expr: loan_key
  dimensions:
  - name: dpd
    type: categorical
  - name: as_of_dt
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: as_of_dt
  measures:
  - name: closing_principal
    agg: sum
    expr: outstanding_amt
    non_additive_dimension:
      name: as_of_dt
      window_choice: max
