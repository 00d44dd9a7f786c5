version: 2
models:
- name: dim_branch
  description: One row per branch office.
  columns:
  - name: branch_key
    data_tests:
    - unique
    - not_null
  - name: branch_nm
    description: City the branch is named after.
  - name: territory
    description: Sales territory.
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - South
          - Mountain
          - Midwest
  - name: monthly_rent_amt
    description: Monthly rent, in US dollars.
  - name: is_open
    description: False once the branch has closed.
    data_tests:
    - not_null
- name: dim_product
  description: One row per loan product.
  columns:
  - name: product_cd
    data_tests:
    - unique
    - not_null
  - name: product_nm
    description: Product name.
  - name: is_secured
    description: True where the loan is backed by collateral.
    data_tests:
    - not_null
- name: dim_borrower
  description: One row per borrower, employees included.
  columns:
  - name: borrower_key
    data_tests:
    - unique
    - not_null
  - name: tax_ref
    data_tests:
    - unique
    - not_null
  - name: segment_cd
    description: CON = consumer, SMB = small business, SP = sole proprietor.
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - CON
          - SMB
          - SP
  - name: state_cd
    description: TX = Texas, CO = Colorado, ID = Idaho, OH = Ohio. NULL if not given.
    data_tests:
    - accepted_values:
        arguments:
          values:
          - TX
          - CO
          - ID
          - OH
  - name: is_staff
    description: True for the lender's own employees.
    data_tests:
    - not_null
  - name: annual_income_amt
    description: Declared yearly income, in US dollars.
  - name: joined_dt
    description: Day the borrower was onboarded.
- name: dim_borrower_grade
  description: Risk grade history (type 2). A row holds from eff_from_dt up to, but not on, eff_to_dt.
  data_tests:
  - unique:
      arguments:
        column_name: borrower_key || '-' || eff_from_dt
  columns:
  - name: borrower_key
    data_tests:
    - not_null
    - unique:
        config:
          where: is_latest
    - relationships:
        arguments:
          to: ref('dim_borrower')
          field: borrower_key
  - name: risk_grade
    description: A is best, D is worst.
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - A
          - B
          - C
          - D
  - name: eff_from_dt
    data_tests:
    - not_null
  - name: eff_to_dt
    description: NULL on the latest row.
  - name: is_latest
    description: True on the current row.
    data_tests:
    - not_null
- name: fct_application
  description: One row per loan application.
  columns:
  - name: app_key
    data_tests:
    - unique
    - not_null
  - name: borrower_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('dim_borrower')
          field: borrower_key
  - name: submitted_ts
    description: When the application was submitted.
  - name: decided_dt
    description: Day of the decision. NULL while pending.
  - name: decision_cd
    description: A = approved, D = declined, W = withdrawn, P = pending.
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - A
          - D
          - W
          - P
  - name: channel_cd
    description: BR = in branch, WEB = online, BKR = broker.
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - BR
          - WEB
          - BKR
  - name: requested_amt
    description: Amount asked for, in US dollars.
  - name: bureau_score
    description: Credit score at application.
- name: fct_loan
  description: One row per loan. Columns ending in _amt are US dollars.
  columns:
  - name: loan_key
    data_tests:
    - unique
    - not_null
  - name: app_key
    data_tests:
    - not_null
    - unique
    - relationships:
        arguments:
          to: ref('fct_application')
          field: app_key
  - name: borrower_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('dim_borrower')
          field: borrower_key
  - name: branch_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('dim_branch')
          field: branch_key
  - name: product_cd
    description: PL = personal, AU = auto, HI = home improvement, WC = working capital.
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - PL
          - AU
          - HI
          - WC
  - name: status_cd
    description: CUR = current, DLQ = delinquent, PIF = paid in full, CO = charged off, VD = voided.
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - CUR
          - DLQ
          - PIF
          - CO
          - VD
  - name: signed_dt
    description: Day the contract was signed.
  - name: funded_dt
    description: Day the money was disbursed.
  - name: principal_amt
    description: Principal lent.
  - name: orig_fee_amt
    description: Origination fee, once per loan.
  - name: apr_pct
    description: Annual percentage rate, in percent.
  - name: term_months
    description: Length of the loan.
  - name: promo_cds
    description: Promotions applied, comma separated. NULL if none.
- name: fct_installment
  description: 'Repayment schedule: one row per loan and installment number.'
  data_tests:
  - unique:
      arguments:
        column_name: loan_key || '-' || seq_no
  columns:
  - name: loan_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('fct_loan')
          field: loan_key
  - name: seq_no
    description: Installment number, from 1.
    data_tests:
    - not_null
  - name: due_dt
    description: Day the installment falls due.
  - name: due_cents
    description: Amount due, in US cents.
- name: fct_repayment
  description: One row per repayment attempt. Amounts are in US cents.
  columns:
  - name: receipt_key
  - name: loan_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('fct_loan')
          field: loan_key
  - name: received_ts
    description: When the payment was received.
  - name: posted_dt
    description: Day it was posted to the ledger.
  - name: status_cd
    description: OK = cleared, NSF = bounced for insufficient funds, REV = reversed.
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - OK
          - NSF
          - REV
  - name: method_cd
    description: ACH = bank transfer, DC = debit card, CHK = check.
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - ACH
          - DC
          - CHK
  - name: total_cents
    description: Principal plus interest.
  - name: principal_cents
    description: Part that repays principal.
  - name: interest_cents
    description: Part that pays interest.
- name: fct_fee
  description: One row per servicing fee assessed on a loan.
  columns:
  - name: fee_key
  - name: loan_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('fct_loan')
          field: loan_key
  - name: fee_type_cd
    description: LT = late fee, RT = returned payment fee, DOC = document fee.
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - LT
          - RT
          - DOC
  - name: assessed_dt
    description: Day the fee was assessed.
  - name: fee_cents
    description: In US cents.
  - name: is_waived
    description: True if the fee was forgiven.
    data_tests:
    - not_null
- name: fct_loan_balance
  description: Month-end balance of each loan. Not additive over months.
  data_tests:
  - unique:
      arguments:
        column_name: loan_key || '-' || as_of_dt
  columns:
  - name: loan_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('fct_loan')
          field: loan_key
  - name: as_of_dt
    description: Last day of the month.
    data_tests:
    - not_null
  - name: outstanding_amt
    description: Unpaid principal, in US dollars.
  - name: dpd
    description: Days past due.
- name: brg_loan_collateral
  description: Kinds of collateral pledged on a loan. A loan can have several.
  data_tests:
  - unique:
      arguments:
        column_name: loan_key || '-' || collateral_cd
  columns:
  - name: loan_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('fct_loan')
          field: loan_key
  - name: collateral_cd
    description: VEH = vehicle, RE = real estate, DEP = cash deposit.
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - VEH
          - RE
          - DEP
  - name: appraised_amt
    description: Appraised value, in US dollars.
- name: fct_collection_call
  description: Dialler export of collection calls.
  columns:
  - name: loan_key
  - name: call_dt
    description: Day of the call.
  - name: outcome_cd
    description: PTP = promise to pay, NA = no answer, RTP = refused to pay.
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - PTP
          - NA
          - RTP
  - name: talk_secs
    description: Call length in seconds.
