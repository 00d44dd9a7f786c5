gym:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: gym.duckdb
      threads: 1
