utility:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: utility.duckdb
      threads: 1
