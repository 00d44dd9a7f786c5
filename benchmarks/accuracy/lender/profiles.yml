lender:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: lender.duckdb
      threads: 1
