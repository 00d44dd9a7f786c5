name: clinic
version: 1.0.0
config-version: 2
profile: clinic
flags:
  send_anonymous_usage_stats: false
models:
  clinic:
    +materialized: table
