-- "How many bank lines were unreconciled in fiscal year 2026?"
-- Matching as many lines as possible is a different rule from taking the closest pairs first.
{% set unmatched = "journal_line_id is null and statement_date between date '2025-02-01' and date '2026-01-31'" %}
select
    (select count(*) from {{ ref('bank_matches_optimal') }} where {{ unmatched }}) as tempting,
    (select count(*) from {{ ref('bank_matches') }} where {{ unmatched }}) as correct
