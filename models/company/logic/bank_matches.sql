{{ match_statement('days_apart, statement_line_id, journal_line_id') }}
