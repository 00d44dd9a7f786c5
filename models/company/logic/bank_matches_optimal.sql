{# Every line has a window of the same width, so giving each the earliest free partner matches the most lines. #}
{{ match_statement('statement_date, statement_line_id, effective_date, journal_line_id') }}
