version: 2
semantic_models:
- name: dim_dpt
  model: ref('dim_dpt')
  entities:
  - name: depot
    type: primary
    expr: dpt_id
  dimensions:
  - name: depot_name
    type: categorical
    expr: dpt_nm
  - name: country
    type: categorical
    expr: ctry_cd
- name: dim_acct
  model: ref('dim_acct')
  entities:
  - name: account
    type: primary
    expr: acct_id
  dimensions:
  - name: segment
    type: categorical
    expr: seg_cd
  - name: internal_flag
    type: categorical
    expr: intl_use_flg
- name: acct_tier
  model: ref('dim_acct_tier_hist')
  primary_entity: tier_version
  entities:
  - name: account
    type: natural
    expr: acct_id
  dimensions:
  - name: tier
    type: categorical
    expr: tier_cd
  - name: eff_dt
    type: time
    type_params:
      time_granularity: day
      validity_params:
        is_start: true
  - name: exp_dt
    type: time
    type_params:
      time_granularity: day
      validity_params:
        is_end: true
- name: fct_shpmt
  model: ref('fct_shpmt')
  entities:
  - name: shipment
    type: primary
    expr: shpmt_id
  - name: account
    type: foreign
    expr: acct_id
  - name: depot
    type: foreign
    expr: orig_dpt_id
  dimensions:
  - name: service
    type: categorical
    expr: svc_cd
  - name: status
    type: categorical
    expr: sts_cd
  - name: on_time_flag
    type: categorical
    expr: otd_flg
  - name: shp_dt
    type: time
    type_params:
      time_granularity: day
  - name: bkg_dt
    type: time
    type_params:
      time_granularity: day
  - name: dlv_dt
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: shp_dt
  measures:
  - name: shp_cnt
    agg: sum
    expr: '1'
  - name: dlv_cnt
    agg: sum
    expr: '1'
    agg_time_dimension: dlv_dt
  - name: acct_cnt
    agg: count_distinct
    expr: acct_id
- name: fct_inv_ln
  model: ref('fct_inv_ln')
  entities:
  - name: invoice_line
    type: primary
    expr: inv_ln_id
  - name: account
    type: foreign
    expr: acct_id
  - name: depot
    type: foreign
    expr: dpt_id
  dimensions:
  - name: charge_type
    type: categorical
    expr: chg_cd
  - name: currency
    type: categorical
    expr: ccy_cd
  - name: reversed_flag
    type: categorical
    expr: rvsl_flg
  - name: inv_dt
    type: time
    type_params:
      time_granularity: day
  - name: due_dt
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: inv_dt
  measures:
  - name: chg
    agg: sum
    expr: chg_amt
- name: fct_dpt_bklg_snap
  model: ref('fct_dpt_bklg_snap')
  entities:
  - name: backlog_snapshot
    type: primary
    expr: snap_id
  - name: depot
    type: foreign
    expr: dpt_id
  dimensions:
  - name: snap_dt
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: snap_dt
  measures:
  - name: held
    agg: sum
    expr: held_qty
    non_additive_dimension:
      name: snap_dt
      window_choice: max
metrics:
- name: parcels_shipped
  label: Parcels shipped
  description: By ship date. Excl. voided labels and internal accounts.
  type: simple
  type_params:
    measure: shp_cnt
  filter: '{{ Dimension(''shipment__status'') }} <> ''VD'' and {{ Dimension(''account__internal_flag'') }} = ''N'''
- name: parcels_delivered
  label: Parcels delivered
  description: By delivery date. Excl. internal accounts.
  type: simple
  type_params:
    measure: dlv_cnt
  filter: '{{ Dimension(''shipment__status'') }} = ''DL'' and {{ Dimension(''account__internal_flag'') }} = ''N'''
- name: on_time_deliveries
  label: On time deliveries
  description: Delivered by the promised date, by delivery date. Excl. internal.
  type: simple
  type_params:
    measure: dlv_cnt
  filter: '{{ Dimension(''shipment__status'') }} = ''DL'' and {{ Dimension(''shipment__on_time_flag'') }} = ''Y'' and {{ Dimension(''account__internal_flag'')
    }} = ''N'''
- name: on_time_rate
  label: On time rate
  description: On-time deliveries / parcels delivered.
  type: ratio
  type_params:
    numerator: on_time_deliveries
    denominator: parcels_delivered
- name: failed_parcels
  label: Failed parcels
  description: Lost or returned, by ship date, all accounts.
  type: simple
  type_params:
    measure: shp_cnt
  filter: '{{ Dimension(''shipment__status'') }} in (''LS'', ''RS'')'
- name: active_shippers
  label: Active shippers
  description: Distinct external accounts that shipped.
  type: simple
  type_params:
    measure: acct_cnt
  filter: '{{ Dimension(''shipment__status'') }} <> ''VD'' and {{ Dimension(''account__internal_flag'') }} = ''N'''
- name: gross_billings
  label: Gross billings
  description: Freight plus fuel surcharge by invoice date. Excl. reversals and internal. Never add EUR to GBP.
  type: simple
  type_params:
    measure: chg
  filter: '{{ Dimension(''invoice_line__charge_type'') }} in (''FRT'', ''FSC'') and {{ Dimension(''invoice_line__reversed_flag'')
    }} = ''N'' and {{ Dimension(''account__internal_flag'') }} = ''N'''
  config:
    meta:
      ledgerbench:
        per:
        - invoice_line__currency
- name: credits_issued
  label: Credits issued
  description: Credit notes, excl. reversals and internal. Per currency.
  type: simple
  type_params:
    measure: chg
  filter: '{{ Dimension(''invoice_line__charge_type'') }} = ''CRN'' and {{ Dimension(''invoice_line__reversed_flag'') }} =
    ''N'' and {{ Dimension(''account__internal_flag'') }} = ''N'''
  config:
    meta:
      ledgerbench:
        per:
        - invoice_line__currency
- name: net_billings
  label: Net billings
  description: Gross billings less credits issued. Per currency.
  type: derived
  type_params:
    expr: gross_billings - credits_issued
    metrics:
    - name: gross_billings
    - name: credits_issued
  config:
    meta:
      ledgerbench:
        per:
        - invoice_line__currency
- name: depot_backlog
  label: Depot backlog
  description: Parcels held at the last snapshot in the period.
  type: simple
  type_params:
    measure: held
- name: rolling_28_day_parcels
  label: Rolling 28 day parcels
  description: Parcels shipped in the trailing 28 days.
  type: cumulative
  type_params:
    measure: shp_cnt
    cumulative_type_params:
      window: 28 days
  filter: '{{ Dimension(''shipment__status'') }} <> ''VD'' and {{ Dimension(''account__internal_flag'') }} = ''N'''
