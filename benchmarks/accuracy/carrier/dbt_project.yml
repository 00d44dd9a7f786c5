name: carrier
version: 1.0.0
config-version: 2
profile: carrier
flags:
  send_anonymous_usage_stats: false
models:
  carrier:
    +materialized: table
