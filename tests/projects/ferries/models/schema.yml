models:
  - name: dim_date
    columns:
      - {name: date_key, data_tests: [unique]}
  - name: stg_bookings
    columns:
      - {name: booking_id, data_tests: [unique]}
  - name: fct_bookings
    columns:
      - {name: line_key, data_tests: [unique]}
      - name: paid_fk
        data_tests:
          - relationships: {arguments: {to: ref('dim_date'), field: date_key}}
  - name: fct_refunds
    columns:
      - {name: refund_key, data_tests: [unique]}
      - name: line_key
        data_tests:
          - relationships: {arguments: {to: ref('fct_bookings'), field: line_key}}
  - name: fct_capacity
    columns:
      - {name: date_key, data_tests: [unique]}
