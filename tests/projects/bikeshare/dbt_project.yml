name: bikeshare
version: "1.0.0"
profile: bikeshare

flags:
  send_anonymous_usage_stats: false

models:
  bikeshare:
    +materialized: table
    intermediate:
      +materialized: ephemeral
