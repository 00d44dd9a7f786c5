name: gym
profile: gym
# The same semantic layer is written in both of dbt's YAML specs.
model-paths: [models, "{{ env_var('GYM_SPEC', 'with_measures') }}"]
models:
  +materialized: table
flags:
  # Without this, dbt 1.12.0 rejects its own reading of `window` in the spec without measures.
  require_nested_cumulative_type_params: false
