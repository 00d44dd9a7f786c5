semantic_models:
  - name: members
    model: ref('members')
    defaults: {agg_time_dimension: joined_on}
    entities:
      - {name: member, type: primary, expr: member_id}
    dimensions:
      - {name: plan, type: categorical}
      - {name: joined_on, type: time, type_params: {time_granularity: day}}
    measures:
      - {name: signups, agg: count, expr: member_id}
  - name: visits
    model: ref('visits')
    defaults: {agg_time_dimension: visited_at}
    entities:
      - {name: visit, type: primary, expr: visit_id}
      - {name: member, type: foreign, expr: member_id}
    dimensions:
      - {name: visit_status, type: categorical, expr: status}
      - {name: is_long, type: categorical, expr: minutes >= 60}
      - {name: visited_at, type: time, type_params: {time_granularity: day}}
    measures:
      - {name: fee, agg: sum}
      - {name: bookings, agg: sum, expr: "1"}
      - {name: visitors, agg: count_distinct, expr: member_id}
      - {name: coached_visits, agg: sum_boolean, expr: is_coached}
      - {name: median_minutes, agg: median, expr: minutes}
      - {name: high_fee, agg: percentile, expr: fee, agg_params: {percentile: 0.9, use_discrete_percentile: true}}
  - name: wallets
    model: ref('wallets')
    defaults: {agg_time_dimension: counted_on}
    primary_entity: wallet
    entities:
      - {name: member, type: foreign, expr: member_id}
    dimensions:
      - {name: counted_on, type: time, type_params: {time_granularity: day}}
    measures:
      - name: credit
        agg: sum
        non_additive_dimension: {name: counted_on, window_choice: max, window_groupings: [member]}

metrics:
  - {name: signups, label: Signups, type: simple, type_params: {measure: signups}}
  - {name: visitors, label: Visitors, type: simple, type_params: {measure: visitors}}
  - {name: coached_visits, label: Coached visits, type: simple, type_params: {measure: coached_visits}}
  - {name: median_minutes, label: Median minutes, type: simple, type_params: {measure: median_minutes}}
  - {name: high_fee, label: 90th percentile fee, type: simple, type_params: {measure: high_fee}}
  - {name: credit, label: Wallet credit, type: simple, type_params: {measure: credit}}
  - name: bookings
    label: Bookings
    type: simple
    type_params:
      measure: {name: bookings, fill_nulls_with: 0, join_to_timespine: true}
  - name: fees
    label: Fees
    type: simple
    type_params: {measure: fee}
    filter: "{{ Dimension('visit__visit_status') }} = 'attended'"
  - name: regular_bookings
    label: Bookings by regulars
    type: simple
    type_params: {measure: bookings}
    filter: "{{ Metric('bookings', group_by=['member']) }} > 25 and {{ Entity('member') }} != 1"
  - name: student_share
    label: Student share of fees
    type: ratio
    type_params:
      numerator: {name: fees, filter: "{{ Dimension('member__plan') }} = 'student'"}
      denominator: fees
  - name: fee_change
    label: Monthly change in fees
    type: derived
    type_params:
      expr: fees - earlier
      metrics: [fees, {name: fees, alias: earlier, offset_window: 1 month}]
  - name: weekly_visitors
    label: Weekly visitors
    type: cumulative
    type_params:
      measure: visitors
      cumulative_type_params: {window: 7 days}
  - name: fees_to_date
    label: Fees year to date
    type: cumulative
    type_params:
      measure: {name: fee, filter: "{{ Dimension('visit__visit_status') }} = 'attended'"}
      cumulative_type_params: {grain_to_date: year}
  - name: activation_rate
    label: Activation rate
    type: conversion
    type_params:
      conversion_type_params:
        {entity: member, base_measure: signups, conversion_measure: bookings, window: 14 days}
