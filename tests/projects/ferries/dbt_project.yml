name: ferries
profile: ferries
models:
  ferries:
    +materialized: table

flags:
  send_anonymous_usage_stats: false
