version: 2
models:
- name: clinics
  description: Our practices.
  columns:
  - name: clinic_id
    data_tests:
    - unique
    - not_null
  - name: region
    data_tests:
    - accepted_values:
        arguments:
          values:
          - North
          - South
          - Central
- name: patients
  description: One row per patient chart, including the dummy charts used to train the front desk.
  columns:
  - name: patient_id
    data_tests:
    - unique
    - not_null
  - name: is_training_record
    description: Dummy chart, not a real person.
  - name: coverage
    data_tests:
    - accepted_values:
        arguments:
          values:
          - insured
          - self pay
          - membership plan
- name: appointments
  description: One row per booked appointment.
  columns:
  - name: appointment_id
    data_tests:
    - unique
    - not_null
  - name: patient_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('patients')
          field: patient_id
  - name: clinic_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('clinics')
          field: clinic_id
  - name: status
    data_tests:
    - accepted_values:
        arguments:
          values:
          - completed
          - cancelled
          - no show
- name: treatments
  description: Procedures charted at a visit. A visit can have several.
  columns:
  - name: treatment_id
    data_tests:
    - unique
    - not_null
  - name: appointment_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('appointments')
          field: appointment_id
  - name: patient_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('patients')
          field: patient_id
  - name: clinic_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('clinics')
          field: clinic_id
  - name: fee
    description: List fee in dollars.
  - name: is_redo
    description: Work redone under warranty; never charged.
  - name: is_voided
    description: Charted in error.
- name: claims
  description: Claims sent to insurers, one per treatment claimed.
  columns:
  - name: claim_id
    data_tests:
    - unique
    - not_null
  - name: treatment_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('treatments')
          field: treatment_id
  - name: clinic_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('clinics')
          field: clinic_id
  - name: status
    data_tests:
    - accepted_values:
        arguments:
          values:
          - paid
          - denied
          - pending
          - withdrawn
- name: payments
  description: Money in and out against a visit. Refunds are positive amounts with is_refund set.
  columns:
  - name: payment_id
    data_tests:
    - unique
    - not_null
  - name: appointment_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('appointments')
          field: appointment_id
  - name: clinic_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('clinics')
          field: clinic_id
  - name: status
    data_tests:
    - accepted_values:
        arguments:
          values:
          - settled
          - failed
  - name: amount
    description: Dollars.
- name: monthly_balances
  description: What is owed to each clinic at month end, by type of payer.
  columns:
  - name: balance_id
    data_tests:
    - unique
    - not_null
  - name: clinic_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('clinics')
          field: clinic_id
- name: calendar
  description: One row per day.
  config:
    meta:
      ledgerbench_project:
        absent_dimensions:
        - patient satisfaction score
        - chair number
        - staff wages
        - referral source
        ambiguous_terms:
        - term: revenue
          readings:
          - production
          - net_collections
        - term: volume
          readings:
          - completed_visits
          - patients_seen
  time_spine:
    standard_granularity_column: date_day
  columns:
  - name: date_day
    granularity: day
    data_tests:
    - unique
    - not_null
