name: ledgerbench_dbt
version: "0.1.0"
config-version: 2
require-dbt-version: ">=1.10.8"
profile: ledgerbench_dbt

# A host that installs the package builds nothing of it until asked: under any other profile
# the company's folders are not read. `+enabled: false` would not do, because dbt applies the
# YAML of a disabled model to a host's model of the same name.
# The results are always read, since a host's vars do not reach this file. Each of their nodes has
# a prefixed name, and is disabled unless the var `ledgerbench_results` is true.
model-paths:
  - "{{ 'models' if var('ledgerbench_company', target.profile_name == 'ledgerbench_dbt') else 'models/results' }}"
seed-paths:
  - "{{ 'seeds' if var('ledgerbench_company', target.profile_name == 'ledgerbench_dbt') else 'unused' }}"
analysis-paths:
  - "{{ 'analyses' if var('ledgerbench_company', target.profile_name == 'ledgerbench_dbt') else 'unused' }}"
test-paths:
  - "{{ 'tests/dbt' if var('ledgerbench_company', target.profile_name == 'ledgerbench_dbt') else 'tests/dbt/results' }}"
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
