{{ match_statement('statement_line_id, days_apart, journal_line_id') }}
