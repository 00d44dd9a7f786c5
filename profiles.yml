ledgerbench_dbt:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('LEDGERBENCH_COMPANY_DB', 'company.duckdb') }}"
      threads: 2
