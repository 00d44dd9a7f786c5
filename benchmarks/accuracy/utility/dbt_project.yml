name: utility
version: 1.0.0
config-version: 2
profile: utility
flags:
  send_anonymous_usage_stats: false
models:
  utility:
    +materialized: table
