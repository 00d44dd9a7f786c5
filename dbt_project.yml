name: ledgerbench_dbt
version: "0.1.0"
config-version: 2
require-dbt-version: ">=1.10.8"
profile: ledgerbench_dbt

# A host that installs the package gets the macros and nothing else: under any other profile
# the company's folders are not read. `+enabled: false` would not do, because dbt applies the
# YAML of a disabled model to a host's model of the same name.
model-paths:
  - "{{ 'models' if var('ledgerbench_company', target.profile_name == 'ledgerbench_dbt') else 'unused' }}"
seed-paths:
  - "{{ 'seeds' if var('ledgerbench_company', target.profile_name == 'ledgerbench_dbt') else 'unused' }}"
analysis-paths:
  - "{{ 'analyses' if var('ledgerbench_company', target.profile_name == 'ledgerbench_dbt') else 'unused' }}"
test-paths:
  - "{{ 'tests/dbt' if var('ledgerbench_company', target.profile_name == 'ledgerbench_dbt') else 'unused' }}"
macro-paths: [macros]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false

vars:
  company_seed: 1  # any other value gives another company with the same structure
  scale: 1         # a whole number that multiplies customers, their activity and the ledger

models:
  ledgerbench_dbt:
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
    +schema: raw
    +meta: *hidden
