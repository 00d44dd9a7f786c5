models:
  - name: calendar_days
    description: One row per day on which the books are open.
    config:
      meta:
        ledgerbench_project:
          reporting_timezone: America/New_York
          fiscal_year_start_month: 2
          fiscal_year_named_by: end
          absent_dimensions: [weather, net promoter score, sales representative, support tickets, employee headcount]
          ambiguous_terms:
            - {term: revenue, readings: [gross_revenue, net_revenue]}
            - {term: active users, readings: [active_users_7d, active_users_30d]}
            - {term: churn, readings: [subscription_churn, dollar_churn]}
            - {term: billings, readings: [invoiced_billings, collected_billings]}
          rules:
            - Columns that end in _at are UTC timestamps. Date columns already hold the reporting day and need no conversion.
            - In a table with a currency column, amounts are in that currency unless their name ends in _usd. All others are US dollars.
            - Amounts in different currencies are never added.
            - Money is exact to the cent. Sum it as a decimal, never as a floating-point number.
    time_spine:
      standard_granularity_column: date_day
    columns:
      - name: date_day
        description: The calendar day.
        granularity: day
        data_tests: [unique, not_null]
      - {name: month_start, description: First day of the day's month.}
      - {name: is_weekend, description: True on Saturdays and Sundays.}
