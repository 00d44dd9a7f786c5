version: 2
models:
- name: dim_dpt
  description: Depot master.
  columns:
  - name: dpt_id
    data_tests:
    - unique
    - not_null
  - name: ctry_cd
    data_tests:
    - accepted_values:
        arguments:
          values:
          - IE
          - GB
- name: dim_acct
  description: Shipper accounts, current state.
  columns:
  - name: acct_id
    data_tests:
    - unique
    - not_null
  - name: seg_cd
    description: RET retail, MFG manufacturing, HLT healthcare.
    data_tests:
    - accepted_values:
        arguments:
          values:
          - RET
          - MFG
          - HLT
  - name: intl_use_flg
    description: Y = internal use (our own inter-depot mail). Nothing to do with international.
    data_tests:
    - accepted_values:
        arguments:
          values:
          - Y
          - N
- name: dim_acct_tier_hist
  description: SCD2 of pricing tier. A row holds from eff_dt up to but not including exp_dt; exp_dt is null on the current
    row.
  columns:
  - name: tier_sk
    data_tests:
    - unique
    - not_null
  - name: acct_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('dim_acct')
          field: acct_id
  - name: tier_cd
    description: BRZ bronze, SLV silver, GLD gold.
    data_tests:
    - accepted_values:
        arguments:
          values:
          - BRZ
          - SLV
          - GLD
- name: fct_shpmt
  description: One row per parcel label.
  columns:
  - name: shpmt_id
    data_tests:
    - unique
    - not_null
  - name: acct_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('dim_acct')
          field: acct_id
  - name: orig_dpt_id
    description: Origin depot.
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('dim_dpt')
          field: dpt_id
  - name: svc_cd
    description: STD standard, EXP express, ECO economy.
  - name: sts_cd
    description: DL delivered, RS returned to sender, LS lost, VD label voided.
    data_tests:
    - accepted_values:
        arguments:
          values:
          - DL
          - RS
          - LS
          - VD
  - name: shp_dt
    description: Ship date.
  - name: bkg_dt
    description: Booking date.
  - name: prms_dt
    description: Promised date.
  - name: otd_flg
    description: Delivered by the promised date.
    data_tests:
    - accepted_values:
        arguments:
          values:
          - Y
          - N
- name: fct_inv_ln
  description: Invoice and credit note lines, several per parcel. Amounts are in billing currency and are not converted.
  columns:
  - name: inv_ln_id
    data_tests:
    - unique
    - not_null
  - name: shpmt_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('fct_shpmt')
          field: shpmt_id
  - name: acct_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('dim_acct')
          field: acct_id
  - name: dpt_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('dim_dpt')
          field: dpt_id
  - name: chg_cd
    description: FRT freight, FSC fuel surcharge, CRN credit note (stored positive).
    data_tests:
    - accepted_values:
        arguments:
          values:
          - FRT
          - FSC
          - CRN
  - name: ccy_cd
    data_tests:
    - accepted_values:
        arguments:
          values:
          - EUR
          - GBP
  - name: chg_amt
    description: In ccy_cd.
    config:
      meta:
        ledgerbench:
          currency_column: ccy_cd
  - name: rvsl_flg
    description: Y = line was reversed.
    data_tests:
    - accepted_values:
        arguments:
          values:
          - Y
          - N
- name: fct_scan
  description: Scan events.
  columns:
  - name: scan_id
    data_tests:
    - unique
    - not_null
  - name: shpmt_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('fct_shpmt')
          field: shpmt_id
  - name: evt_cd
    description: PU pickup, HB hub, OD out for delivery.
- name: fct_dpt_bklg_snap
  description: Month-end count of parcels held at each depot.
  columns:
  - name: snap_id
    data_tests:
    - unique
    - not_null
  - name: dpt_id
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('dim_dpt')
          field: dpt_id
- name: dim_dt
  description: One row per day.
  config:
    meta:
      ledgerbench_project:
        absent_dimensions:
        - driver
        - vehicle type
        - carbon emissions
        - weather
        ambiguous_terms:
        - term: revenue
          readings:
          - gross_billings
          - net_billings
        - term: volume
          readings:
          - parcels_shipped
          - parcels_delivered
  time_spine:
    standard_granularity_column: date_day
  columns:
  - name: date_day
    granularity: day
    data_tests:
    - unique
    - not_null
