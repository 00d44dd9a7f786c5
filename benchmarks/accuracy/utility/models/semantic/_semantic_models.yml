version: 2
semantic_models:
- name: customers
  model: ref('customers')
  entities:
  - name: customer
    type: primary
    expr: customer_id
  dimensions:
  - name: customer_class
    type: categorical
  - name: district
    type: categorical
  - name: is_own_use
    type: categorical
  - name: is_vulnerable
    type: categorical
  - name: joined_date
    type: time
    type_params:
      time_granularity: day
- name: meters
  model: ref('meters')
  entities:
  - name: meter
    type: primary
    expr: meter_id
  - name: customer
    type: foreign
    expr: customer_id
  dimensions:
  - name: fuel
    type: categorical
  - name: meter_type
    type: categorical
  - name: installed_date
    type: time
    type_params:
      time_granularity: day
  - name: removed_date
    type: time
    type_params:
      time_granularity: day
- name: bills
  model: ref('bills')
  entities:
  - name: bill
    type: primary
    expr: bill_id
  - name: meter
    type: foreign
    expr: meter_id
  dimensions:
  - name: bill_date
    type: time
    type_params:
      time_granularity: day
  - name: period_end_date
    type: time
    type_params:
      time_granularity: day
  - name: bill_status
    type: categorical
  - name: read_type
    type: categorical
  defaults:
    agg_time_dimension: bill_date
  measures:
  - name: billed_total
    agg: sum
    expr: bill_total_gbp
  - name: kwh
    agg: sum
    expr: usage_kwh
  - name: bill_rows
    agg: sum
    expr: '1'
  - name: distinct_meters
    agg: count_distinct
    expr: meter_id
- name: payments
  model: ref('payments')
  entities:
  - name: payment
    type: primary
    expr: payment_id
  - name: bill
    type: foreign
    expr: bill_id
  dimensions:
  - name: method
    type: categorical
  - name: payment_result
    type: categorical
  - name: received_at
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: received_at
  measures:
  - name: received
    agg: sum
    expr: paid_gbp
- name: outages
  model: ref('outages')
  entities:
  - name: outage
    type: primary
    expr: outage_id
  dimensions:
  - name: outage_district
    type: categorical
  - name: cause
    type: categorical
  - name: is_planned
    type: categorical
  - name: started_at
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: started_at
  measures:
  - name: outage_rows
    agg: sum
    expr: '1'
  - name: minutes_off
    agg: sum
    expr: duration_minutes
- name: gas_storage
  model: ref('gas_storage')
  entities: []
  dimensions:
  - name: storage_site
    type: categorical
  - name: gas_day
    type: time
    type_params:
      time_granularity: day
  primary_entity: gas_storage_row
  defaults:
    agg_time_dimension: gas_day
  measures:
  - name: closing_stock
    agg: sum
    expr: stock_mwh
    non_additive_dimension:
      name: gas_day
      window_choice: max
