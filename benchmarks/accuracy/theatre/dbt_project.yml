name: theatre
version: 1.0.0
config-version: 2
profile: theatre
flags:
  send_anonymous_usage_stats: false
models:
  theatre:
    +materialized: table
