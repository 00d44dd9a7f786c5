version: 2
metrics:
- name: funded_volume
  label: Funded volume
  description: Principal disbursed in US dollars, by funding date. Leaves out voided loans and staff.
  type: simple
  type_params:
    measure: principal_lent
  filter: '{{ Dimension(''loan__status_cd'') }} != ''VD'' and not {{ Dimension(''borrower__is_staff'') }}'
- name: loans_funded
  label: Loans funded
  description: Number of loans disbursed. Leaves out voided loans and staff.
  type: simple
  type_params:
    measure: loan_rows
  filter: '{{ Dimension(''loan__status_cd'') }} != ''VD'' and not {{ Dimension(''borrower__is_staff'') }}'
- name: average_loan_size
  label: Average loan size
  description: Funded volume per loan funded.
  type: ratio
  type_params:
    numerator: funded_volume
    denominator: loans_funded
- name: lifetime_funded_volume
  label: Lifetime funded volume
  description: Running total of funded volume. Leaves out voided loans and staff.
  type: cumulative
  type_params:
    measure: principal_lent
  filter: '{{ Dimension(''loan__status_cd'') }} != ''VD'' and not {{ Dimension(''borrower__is_staff'') }}'
- name: funded_borrowers
  label: Funded borrowers
  description: Distinct borrowers with a loan funded in the period. Leaves out voided loans and staff.
  type: simple
  type_params:
    measure: borrower_heads
  filter: '{{ Dimension(''loan__status_cd'') }} != ''VD'' and not {{ Dimension(''borrower__is_staff'') }}'
- name: origination_fees
  label: Origination fees
  description: Upfront fees in US dollars, by funding date. Leaves out voided loans and staff.
  type: simple
  type_params:
    measure: upfront_fees
  filter: '{{ Dimension(''loan__status_cd'') }} != ''VD'' and not {{ Dimension(''borrower__is_staff'') }}'
- name: applications_received
  label: Applications received
  description: All applications, by submission date.
  type: simple
  type_params:
    measure: app_rows
- name: approval_rate
  label: Approval rate
  description: Share of applications received that were approved.
  type: ratio
  type_params:
    numerator:
      name: applications_received
      alias: approved
      filter: '{{ Dimension(''app__decision_cd'') }} = ''A'''
    denominator: applications_received
- name: total_collections
  label: Total collections
  description: Cleared repayments in US dollars, by posting date.
  type: simple
  type_params:
    measure: receipt_dollars
  filter: '{{ Dimension(''receipt__status_cd'') }} = ''OK'''
- name: interest_income
  label: Interest income
  description: Interest part of cleared repayments in US dollars, by posting date.
  type: simple
  type_params:
    measure: interest_dollars
  filter: '{{ Dimension(''receipt__status_cd'') }} = ''OK'''
- name: servicing_fees
  label: Servicing fees
  description: Servicing fees not waived, in US dollars, by assessment date.
  type: simple
  type_params:
    measure: fee_dollars
  filter: not {{ Dimension('fee__is_waived') }}
- name: total_income
  label: Total income
  description: Interest income plus servicing fees.
  type: derived
  type_params:
    expr: interest_income + servicing_fees
    metrics:
    - name: interest_income
    - name: servicing_fees
- name: outstanding_principal
  label: Outstanding principal
  description: Unpaid principal in US dollars at the last month end of the period.
  type: simple
  type_params:
    measure: closing_principal
