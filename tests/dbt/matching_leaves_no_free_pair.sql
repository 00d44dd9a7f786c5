-- Matching runs a fixed number of rounds. A candidate pair with both lines free means that it needs more.
with candidates as (
    {{ match_candidates() }}
)

{% for matching in ['bank_matches', 'bank_matches_row_order', 'bank_matches_optimal'] %}
select '{{ matching }}' as matching, statement_line_id, journal_line_id
from candidates
where statement_line_id in (select statement_line_id from {{ ref(matching) }} where journal_line_id is null)
    and journal_line_id not in (select journal_line_id from {{ ref(matching) }} where journal_line_id is not null)
{% if not loop.last %}union all{% endif %}
{% endfor %}
