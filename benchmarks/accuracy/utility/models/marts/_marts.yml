version: 2
models:
- name: customers
  description: One row per customer, the utility's own sites included.
  columns:
  - name: customer_id
    data_tests:
    - unique
    - not_null
  - name: customer_class
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - residential
          - commercial
          - industrial
  - name: district
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - Highlands
          - Coast
          - Valley
          - Metro
  - name: is_own_use
    description: True for the utility's own offices and depots.
    data_tests:
    - not_null
  - name: is_vulnerable
    description: True if on the priority services register.
    data_tests:
    - not_null
  - name: joined_date
    description: Day supply began.
  - name: security_deposit_gbp
    description: Deposit held, in pounds.
- name: meters
  description: One row per meter. A customer can have several.
  columns:
  - name: meter_id
    data_tests:
    - unique
    - not_null
  - name: customer_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('customers')
          field: customer_id
  - name: fuel
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - electricity
          - gas
  - name: meter_type
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - smart
          - traditional
          - prepayment
  - name: installed_date
  - name: removed_date
    description: NULL while the meter is in service.
  - name: capacity_kw
    description: Rated capacity of the connection.
- name: bills
  description: One row per bill for a meter.
  columns:
  - name: bill_id
    data_tests:
    - unique
    - not_null
  - name: meter_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('meters')
          field: meter_id
  - name: bill_date
    description: Day the bill was issued.
  - name: period_end_date
    description: Last day of the usage that the bill covers.
  - name: bill_status
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - settled
          - outstanding
          - reversed
          - written_off
  - name: read_type
    description: Whether usage came from a real meter reading.
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - actual
          - estimated
  - name: usage_kwh
    description: Energy billed, in kilowatt hours.
  - name: energy_charge_gbp
    description: Charge for the energy used, before VAT.
  - name: standing_charge_gbp
    description: Fixed charge, before VAT.
  - name: vat_gbp
  - name: bill_total_gbp
    description: Energy charge plus standing charge plus VAT.
- name: payments
  description: One row per payment attempt. A bill can be paid in instalments.
  columns:
  - name: payment_id
    data_tests:
    - unique
    - not_null
  - name: bill_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('bills')
          field: bill_id
  - name: method
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - direct_debit
          - card
          - bank_transfer
          - cash
  - name: payment_result
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - cleared
          - bounced
  - name: received_at
    description: When the payment arrived (UTC).
  - name: paid_gbp
- name: outages
  description: One row per network supply interruption.
  columns:
  - name: outage_id
    data_tests:
    - unique
    - not_null
  - name: outage_district
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - Highlands
          - Coast
          - Valley
          - Metro
  - name: cause
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - storm
          - equipment
          - vegetation
          - third_party
  - name: is_planned
    description: True for scheduled maintenance work.
    data_tests:
    - not_null
  - name: started_at
    description: When supply was lost (UTC).
  - name: duration_minutes
  - name: repair_cost_gbp
- name: outage_impacts
  description: Which customers each outage affected.
  columns:
  - name: outage_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('outages')
          field: outage_id
  - name: customer_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('customers')
          field: customer_id
  - name: compensation_gbp
    description: Paid to the customer for this outage.
  data_tests:
  - unique:
      arguments:
        column_name: concat(outage_id, '|', customer_id)
- name: tariff_history
  description: Tariff of each meter (type 2). valid_to is exclusive.
  columns:
  - name: meter_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('meters')
          field: meter_id
    - unique:
        config:
          where: is_current
  - name: tariff
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - fixed
          - variable
          - green
  - name: valid_from
  - name: valid_to
    description: NULL on the current row.
  - name: is_current
  data_tests:
  - unique:
      arguments:
        column_name: concat(meter_id, '|', valid_from)
- name: gas_storage
  description: Gas in each storage site at the end of each day of 2025. Not additive over days.
  columns:
  - name: storage_site
    data_tests:
    - not_null
    - accepted_values:
        arguments:
          values:
          - Aldby
          - Holford
          - Stublach
  - name: gas_day
  - name: stock_mwh
    description: Gas in store, in megawatt hours.
  data_tests:
  - unique:
      arguments:
        column_name: concat(storage_site, '|', gas_day)
