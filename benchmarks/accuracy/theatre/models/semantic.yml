version: 2
semantic_models:
- name: house_venues
  model: ref('house_venues')
  entities:
  - name: venue
    type: primary
    expr: venue_key
  dimensions:
  - name: venue_name
    type: categorical
    expr: venue_name
  - name: city
    type: categorical
    expr: city
- name: crm_patrons
  model: ref('crm_patrons')
  entities:
  - name: patron
    type: primary
    expr: patron_key
  dimensions:
  - name: patron_type
    type: categorical
    expr: patron_type
  - name: is_house_account
    type: categorical
    expr: is_house_account
- name: house_performances
  model: ref('house_performances')
  entities:
  - name: performance
    type: primary
    expr: performance_key
  - name: venue
    type: foreign
    expr: venue_key
  dimensions:
  - name: genre
    type: categorical
    expr: genre
  - name: was_cancelled
    type: categorical
    expr: was_cancelled
- name: boxoffice_bookings
  model: ref('boxoffice_bookings')
  entities:
  - name: booking
    type: primary
    expr: booking_key
  - name: performance
    type: foreign
    expr: performance_key
  - name: venue
    type: foreign
    expr: venue_key
  - name: patron
    type: foreign
    expr: patron_key
  dimensions:
  - name: channel
    type: categorical
    expr: channel
  - name: booking_state
    type: categorical
    expr: booking_state
  - name: booked_date
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: booked_date
  measures:
  - name: face_value
    agg: sum
    expr: face_value_gbp
  - name: seat_total
    agg: sum
    expr: seats
  - name: bookers
    agg: count_distinct
    expr: patron_key
- name: boxoffice_refunds
  model: ref('boxoffice_refunds')
  entities:
  - name: refund
    type: primary
    expr: refund_key
  - name: venue
    type: foreign
    expr: venue_key
  dimensions:
  - name: refunded_as
    type: categorical
    expr: refunded_as
  - name: refund_date
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: refund_date
  measures:
  - name: refund_total
    agg: sum
    expr: refund_gbp
- name: crm_memberships
  model: ref('crm_memberships')
  entities:
  - name: membership
    type: primary
    expr: membership_key
  - name: patron
    type: foreign
    expr: patron_key
  dimensions:
  - name: scheme
    type: categorical
    expr: scheme
  - name: is_fee_waived
    type: categorical
    expr: is_fee_waived
  - name: start_date
    type: time
    type_params:
      time_granularity: day
  - name: expiry_date
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: start_date
  measures:
  - name: fee_total
    agg: sum
    expr: fee_gbp
- name: giving_donations
  model: ref('giving_donations')
  entities:
  - name: donation
    type: primary
    expr: donation_key
  - name: patron
    type: foreign
    expr: patron_key
  dimensions:
  - name: fund
    type: categorical
    expr: fund
  - name: gift_state
    type: categorical
    expr: gift_state
  - name: gift_date
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: gift_date
  measures:
  - name: gift_total
    agg: sum
    expr: gift_gbp
- name: finance_advance
  model: ref('finance_advance')
  entities:
  - name: advance
    type: primary
    expr: advance_key
  - name: venue
    type: foreign
    expr: venue_key
  dimensions:
  - name: as_at_date
    type: time
    type_params:
      time_granularity: day
  defaults:
    agg_time_dimension: as_at_date
  measures:
  - name: advance_held
    agg: sum
    expr: advance_gbp
    non_additive_dimension:
      name: as_at_date
      window_choice: max
metrics:
- name: gross_box_office
  label: Gross box office
  description: Face value of paid bookings on the day booked, without levy or house accounts.
  type: simple
  type_params:
    measure: face_value
  filter: '{{ Dimension(''booking__booking_state'') }} = ''paid'' and not {{ Dimension(''patron__is_house_account'') }}'
- name: ticket_refunds
  label: Ticket refunds
  description: All refunds, on the day made.
  type: simple
  type_params:
    measure: refund_total
- name: net_box_office
  label: Net box office
  description: Gross box office less ticket refunds.
  type: derived
  type_params:
    expr: gross_box_office - ticket_refunds
    metrics:
    - name: gross_box_office
    - name: ticket_refunds
- name: tickets_sold
  label: Tickets sold
  description: Paid seats by booking date, without house accounts.
  type: simple
  type_params:
    measure: seat_total
  filter: '{{ Dimension(''booking__booking_state'') }} = ''paid'' and not {{ Dimension(''patron__is_house_account'') }}'
- name: average_ticket_yield
  label: Average ticket yield
  description: Gross box office per ticket sold.
  type: ratio
  type_params:
    numerator: gross_box_office
    denominator: tickets_sold
- name: unique_bookers
  label: Unique bookers
  description: Patrons with a paid booking, without house accounts.
  type: simple
  type_params:
    measure: bookers
  filter: '{{ Dimension(''booking__booking_state'') }} = ''paid'' and not {{ Dimension(''patron__is_house_account'') }}'
- name: seats_issued
  label: Seats issued
  description: Paid and comp seats, by booking date, for performances that were not cancelled. House accounts count.
  type: simple
  type_params:
    measure: seat_total
  filter: '{{ Dimension(''booking__booking_state'') }} in (''paid'', ''comp'') and not {{ Dimension(''performance__was_cancelled'')
    }}'
- name: membership_fees
  label: Membership fees
  description: Fees by start date, unless waived.
  type: simple
  type_params:
    measure: fee_total
  filter: not {{ Dimension('membership__is_fee_waived') }}
- name: donations_received
  label: Donations received
  description: Banked gifts, before Gift Aid.
  type: simple
  type_params:
    measure: gift_total
  filter: '{{ Dimension(''donation__gift_state'') }} = ''banked'''
- name: advance_balance
  label: Advance balance
  description: The advance at the latest month end in the period.
  type: simple
  type_params:
    measure: advance_held
- name: total_raised_to_date
  label: Total raised to date
  description: Running total of banked gifts.
  type: cumulative
  type_params:
    measure: gift_total
  filter: '{{ Dimension(''donation__gift_state'') }} = ''banked'''
