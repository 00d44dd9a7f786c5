version: 2
models:
- name: time_spine
  description: One row per calendar day.
  time_spine:
    standard_granularity_column: date_day
  columns:
  - name: date_day
    granularity: day
    data_tests:
    - unique
    - not_null
