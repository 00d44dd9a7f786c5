"""Limits on input and on queries, each well above real use."""

MAX_FILE_BYTES = 200_000_000
MAX_REPLY_BYTES = 1_000_000
MAX_SQL_CHARACTERS = 200_000
MAX_SQL_NESTING = 60
MAX_SQL_JOINS = 150
MAX_RESULT_ROWS = 10_000
MAX_RESULT_CHARACTERS = 5_000_000
DUCKDB_MEMORY = "2GB"
DUCKDB_TEMPORARY_SPACE = "2GB"
# Gold, key checks and profiling: queries that the tool itself writes.
OWN_QUERY_SECONDS = 300.0
