version: 2
semantic_models:
- name: clinics
  model: ref('clinics')
  entities:
  - name: clinic
    type: primary
    expr: clinic_id
  dimensions:
  - name: clinic_name
    type: categorical
    expr: clinic_name
  - name: region
    type: categorical
    expr: region
- name: patients
  model: ref('patients')
  entities:
  - name: patient
    type: primary
    expr: patient_id
  dimensions:
  - name: coverage
    type: categorical
    expr: coverage
  - name: age_group
    type: categorical
    expr: age_group
  - name: is_training_record
    type: categorical
    expr: is_training_record
- name: appointments
  model: ref('appointments')
  entities:
  - name: appointment
    type: primary
    expr: appointment_id
  - name: patient
    type: foreign
    expr: patient_id
  - name: clinic
    type: foreign
    expr: clinic_id
  dimensions:
  - name: status
    type: categorical
    expr: status
  - name: is_emergency
    type: categorical
    expr: is_emergency
  - name: appointment_date
    type: time
    type_params:
      time_granularity: day
  - name: booked_on
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: appointment_date
  measures:
  - name: appointment_count
    agg: sum
    expr: '1'
  - name: patient_count
    agg: count_distinct
    expr: patient_id
- name: treatments
  model: ref('treatments')
  entities:
  - name: treatment
    type: primary
    expr: treatment_id
  - name: appointment
    type: foreign
    expr: appointment_id
  - name: patient
    type: foreign
    expr: patient_id
  - name: clinic
    type: foreign
    expr: clinic_id
  dimensions:
  - name: category
    type: categorical
    expr: category
  - name: is_redo
    type: categorical
    expr: is_redo
  - name: is_voided
    type: categorical
    expr: is_voided
  - name: treatment_date
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: treatment_date
  measures:
  - name: fees
    agg: sum
    expr: fee
- name: claims
  model: ref('claims')
  entities:
  - name: claim
    type: primary
    expr: claim_id
  - name: clinic
    type: foreign
    expr: clinic_id
  dimensions:
  - name: insurer
    type: categorical
    expr: insurer
  - name: claim_status
    type: categorical
    expr: status
  - name: submitted_on
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: submitted_on
  measures:
  - name: claim_count
    agg: sum
    expr: '1'
- name: payments
  model: ref('payments')
  entities:
  - name: payment
    type: primary
    expr: payment_id
  - name: clinic
    type: foreign
    expr: clinic_id
  dimensions:
  - name: method
    type: categorical
    expr: method
  - name: payment_status
    type: categorical
    expr: status
  - name: is_refund
    type: categorical
    expr: is_refund
  - name: paid_on
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: paid_on
  measures:
  - name: payment_amount
    agg: sum
    expr: amount
- name: monthly_balances
  model: ref('monthly_balances')
  entities:
  - name: monthly_balance
    type: primary
    expr: balance_id
  - name: clinic
    type: foreign
    expr: clinic_id
  dimensions:
  - name: payer_type
    type: categorical
    expr: payer_type
  - name: month_end
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: month_end
  measures:
  - name: closing_balance
    agg: sum
    expr: balance
    non_additive_dimension:
      name: month_end
      window_choice: max
metrics:
- name: production
  label: Production
  description: Fees for chargeable work on real patients. No voids or redos.
  type: simple
  type_params:
    measure: fees
  filter: not {{ Dimension('treatment__is_voided') }} and not {{ Dimension('treatment__is_redo') }} and not {{ Dimension('patient__is_training_record')
    }}
- name: completed_visits
  label: Completed visits
  description: Appointments that took place. Excludes training charts.
  type: simple
  type_params:
    measure: appointment_count
  filter: '{{ Dimension(''appointment__status'') }} = ''completed'' and not {{ Dimension(''patient__is_training_record'')
    }}'
- name: patients_seen
  label: Patients seen
  description: Different patients with a completed visit.
  type: simple
  type_params:
    measure: patient_count
  filter: '{{ Dimension(''appointment__status'') }} = ''completed'' and not {{ Dimension(''patient__is_training_record'')
    }}'
- name: missed_appointments
  label: Missed appointments
  description: No-shows by real patients. A cancellation is not a miss.
  type: simple
  type_params:
    measure: appointment_count
  filter: '{{ Dimension(''appointment__status'') }} = ''no show'' and not {{ Dimension(''patient__is_training_record'') }}'
- name: receipts
  label: Receipts
  description: Settled payments in, before refunds.
  type: simple
  type_params:
    measure: payment_amount
  filter: '{{ Dimension(''payment__payment_status'') }} = ''settled'' and not {{ Dimension(''payment__is_refund'') }}'
- name: refunds_paid
  label: Refunds paid
  description: Settled refunds.
  type: simple
  type_params:
    measure: payment_amount
  filter: '{{ Dimension(''payment__payment_status'') }} = ''settled'' and {{ Dimension(''payment__is_refund'') }}'
- name: net_collections
  label: Net collections
  description: Receipts less refunds paid.
  type: derived
  type_params:
    expr: receipts - refunds_paid
    metrics:
    - name: receipts
    - name: refunds_paid
- name: production_per_visit
  label: Production per visit
  description: Production over completed visits.
  type: ratio
  type_params:
    numerator: production
    denominator: completed_visits
- name: decided_claims
  label: Decided claims
  description: Claims that the insurer has paid or denied, by submission date.
  type: simple
  type_params:
    measure: claim_count
  filter: '{{ Dimension(''claim__claim_status'') }} in (''paid'', ''denied'')'
- name: accounts_receivable
  label: Accounts receivable
  description: Owed to us at the last month end of the period.
  type: simple
  type_params:
    measure: closing_balance
- name: year_to_date_production
  label: Year to date production
  description: Production since 1 January.
  type: cumulative
  type_params:
    measure: fees
    cumulative_type_params:
      grain_to_date: year
  filter: not {{ Dimension('treatment__is_voided') }} and not {{ Dimension('treatment__is_redo') }} and not {{ Dimension('patient__is_training_record')
    }}
