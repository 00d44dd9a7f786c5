name: ledgerbench_dbt
version: "0.1.0"
config-version: 2
require-dbt-version: ">=1.10.8"
profile: ledgerbench_dbt

model-paths: [models]
seed-paths: [seeds]
macro-paths: [macros]
analysis-paths: [analyses]
test-paths: [tests/dbt]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false

vars:
  company_seed: 1  # any other value gives another company with the same structure
  scale: 1         # a whole number that multiplies customers, their activity and the ledger

# The company exists only under this project's own profile, so a host that installs the
# package gets the macros and nothing else. Analyses follow the `models` setting.
models:
  ledgerbench_dbt:
    +enabled: &standalone "{{ (target.profile_name == 'ledgerbench_dbt') | as_bool }}"
    company:
      +materialized: table
      raw:
        +schema: raw
        +meta: &hidden {ledgerbench: {hidden: true}}
      staging:
        +schema: staging
        +meta: *hidden
      logic:
        +schema: logic
        +meta: *hidden
    gold:
      +materialized: table
      +schema: gold
      +meta: *hidden

seeds:
  ledgerbench_dbt:
    +enabled: *standalone
    +schema: raw
    +meta: *hidden

data_tests:
  ledgerbench_dbt:
    +enabled: *standalone

semantic-models:
  ledgerbench_dbt:
    +enabled: *standalone

metrics:
  ledgerbench_dbt:
    +enabled: *standalone
