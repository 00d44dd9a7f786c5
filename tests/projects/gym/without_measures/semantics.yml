models:
  - name: members
    semantic_model: {enabled: true}
    agg_time_dimension: joined_on
    columns:
      - {name: member_id, entity: {name: member, type: primary}}
      - {name: plan, dimension: {type: categorical}}
      - {name: joined_on, granularity: day, dimension: {type: time}}
    metrics:
      - {name: signups, label: Signups, type: simple, agg: count, expr: member_id}
  - name: visits
    semantic_model: {enabled: true}
    agg_time_dimension: visited_at
    columns:
      - {name: visit_id, entity: {name: visit, type: primary}}
      - {name: member_id, entity: {name: member, type: foreign}}
      - {name: status, dimension: {name: visit_status, type: categorical}}
      - {name: visited_at, granularity: day, dimension: {type: time}}
    derived_semantics:
      dimensions:
        - {name: is_long, type: categorical, expr: minutes >= 60}
    metrics:
      - {name: visitors, label: Visitors, type: simple, agg: count_distinct, expr: member_id}
      - {name: all_fees, label: All fees, type: simple, agg: sum, expr: fee, hidden: true}
      - {name: coached_visits, label: Coached visits, type: simple, agg: sum_boolean, expr: is_coached}
      - {name: median_minutes, label: Median minutes, type: simple, agg: median, expr: minutes}
      - name: high_fee
        label: 90th percentile fee
        type: simple
        agg: percentile
        expr: fee
        percentile: 0.9
        percentile_type: discrete
      - name: bookings
        label: Bookings
        type: simple
        agg: sum
        expr: "1"
        fill_nulls_with: 0
        join_to_timespine: true
      - name: fees
        label: Fees
        type: simple
        agg: sum
        expr: fee
        filter: "{{ Dimension('visit__visit_status') }} = 'attended'"
      - name: regular_bookings
        label: Bookings by regulars
        type: simple
        agg: sum
        expr: "1"
        filter: "{{ Metric('bookings', group_by=['member']) }} > 25 and {{ Entity('member') }} != 1"
  - name: wallets
    semantic_model: {enabled: true}
    agg_time_dimension: counted_on
    primary_entity: wallet
    columns:
      - {name: member_id, entity: {name: member, type: foreign}}
      - {name: counted_on, granularity: day, dimension: {type: time}}
    metrics:
      - name: credit
        label: Wallet credit
        type: simple
        agg: sum
        non_additive_dimension: {name: counted_on, window_agg: max, group_by: [member]}

metrics:
  - name: student_share
    label: Student share of fees
    type: ratio
    numerator: {name: fees, filter: "{{ Dimension('member__plan') }} = 'student'"}
    denominator: fees
  - name: fee_change
    label: Monthly change in fees
    type: derived
    expr: fees - earlier
    input_metrics: [{name: fees}, {name: fees, alias: earlier, offset_window: 1 month}]
  - {name: weekly_visitors, label: Weekly visitors, type: cumulative, input_metric: visitors, window: 7 days}
  - {name: fees_to_date, label: Fees year to date, type: cumulative, input_metric: {name: all_fees, filter: "{{ Dimension('visit__visit_status') }} = 'attended'"}, grain_to_date: year}
  - name: activation_rate
    label: Activation rate
    type: conversion
    entity: member
    calculation: conversion_rate
    base_metric: signups
    conversion_metric: bookings
    window: 14 days
