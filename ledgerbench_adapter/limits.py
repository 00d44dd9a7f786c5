"""Limits on input and on queries, each well above real use."""

MAX_FILE_BYTES = 200_000_000
MAX_YAML_CHARACTERS = 5_000_000
MAX_WORKBOOK_BYTES = 50_000_000
MAX_TABLE_CELLS = 5_000_000
MAX_TITLE_ROWS = 50
MAX_RECORD_CHARACTERS = 1_000_000
MAX_RECORD_NESTING = 50
MAX_NUMBER_DIGITS = 1_000
MAX_REPLY_BYTES = 1_000_000
MAX_SQL_CHARACTERS = 200_000
MAX_SQL_NESTING = 60
MAX_SQL_JOINS = 150
MAX_SQL_CHAIN = 2_000
MAX_SQL_NODES = 200_000
# Of the syntax trees that are kept. A character takes about 50 bytes.
REMEMBERED_SQL_CHARACTERS = 4_000_000
MAX_RESULT_ROWS = 10_000
MAX_CATALOGUE_ROWS = 500_000
MAX_RESULT_CHARACTERS = 5_000_000
# Checked by the engine, before a row is sent. A character takes up to four bytes.
MAX_ROW_BYTES = 4 * MAX_RESULT_CHARACTERS
DUCKDB_MEMORY = "2GB"
DUCKDB_TEMPORARY_SPACE = "2GB"
# Gold, key checks and profiling: queries that the tool itself writes.
OWN_QUERY_SECONDS = 300.0
# Manifests and syntax trees live long, and by default are scanned again and again as they grow.
COLLECTOR_THRESHOLDS = (3_000_000, 1, 1)

# Of the schema and the rulebook together. Past it, each question is sent with an excerpt.
SCHEMA_CHARACTERS = 300_000
