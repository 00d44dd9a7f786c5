version: 2
models:
- name: house_venues
  description: The four theatres.
  columns:
  - name: venue_key
    data_tests:
    - unique
    - not_null
- name: crm_patrons
  description: Everyone who has booked, joined or given.
  columns:
  - name: patron_key
    data_tests:
    - unique
    - not_null
  - name: is_house_account
    description: Used by staff to hold seats for press and cast.
- name: house_performances
  description: One row for each time the curtain goes up.
  columns:
  - name: performance_key
    data_tests:
    - unique
    - not_null
  - name: venue_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('house_venues')
          field: venue_key
- name: boxoffice_bookings
  description: One row per booking, for one performance and one or more seats.
  columns:
  - name: booking_key
    data_tests:
    - unique
    - not_null
  - name: performance_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('house_performances')
          field: performance_key
  - name: venue_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('house_venues')
          field: venue_key
  - name: patron_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('crm_patrons')
          field: patron_key
  - name: booking_state
    description: A comp is a free seat; lapsed is a reservation never paid for.
    data_tests:
    - accepted_values:
        arguments:
          values:
          - paid
          - comp
          - lapsed
  - name: face_value_gbp
    description: For the whole booking, without the levy.
  - name: levy_gbp
    description: Restoration levy, passed to the building trust.
- name: boxoffice_refunds
  description: Refunds, sometimes in two parts.
  columns:
  - name: refund_key
    data_tests:
    - unique
    - not_null
  - name: booking_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('boxoffice_bookings')
          field: booking_key
  - name: venue_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('house_venues')
          field: venue_key
- name: crm_memberships
  description: One row per year of membership bought.
  columns:
  - name: membership_key
    data_tests:
    - unique
    - not_null
  - name: patron_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('crm_patrons')
          field: patron_key
- name: giving_donations
  description: Gifts and pledges.
  columns:
  - name: donation_key
    data_tests:
    - unique
    - not_null
  - name: patron_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('crm_patrons')
          field: patron_key
  - name: gift_state
    data_tests:
    - accepted_values:
        arguments:
          values:
          - banked
          - pledged
          - written off
  - name: gift_aid_gbp
    description: Reclaimable from HMRC, on top of the gift.
- name: finance_advance
  description: Ticket money held at each month end for performances still to come.
  columns:
  - name: advance_key
    data_tests:
    - unique
    - not_null
  - name: venue_key
    data_tests:
    - not_null
    - relationships:
        arguments:
          to: ref('house_venues')
          field: venue_key
- name: ref_days
  description: One row per day.
  config:
    meta:
      ledgerbench_project:
        fiscal_year_start_month: 4
        fiscal_year_named_by: end
        absent_dimensions:
        - bar takings
        - critic rating
        - seat row
        - marketing campaign
        ambiguous_terms:
        - term: income
          readings:
          - net_box_office
          - donations_received
          - membership_fees
        - term: audience
          readings:
          - tickets_sold
          - unique_bookers
        rules:
        - All amounts are in pounds sterling.
  time_spine:
    standard_granularity_column: date_day
  columns:
  - name: date_day
    granularity: day
    data_tests:
    - unique
    - not_null
