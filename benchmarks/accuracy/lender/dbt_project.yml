name: lender
version: 1.0.0
config-version: 2
profile: lender
flags:
  send_anonymous_usage_stats: false
models:
  lender:
    +materialized: table
