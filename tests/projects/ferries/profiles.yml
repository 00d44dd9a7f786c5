ferries:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: ferries.duckdb
      threads: 1
