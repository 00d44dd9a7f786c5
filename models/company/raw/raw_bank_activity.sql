{% set series_key = 'months.month_index * 100 + typical.series_id' %}
{% set line_key = 'months.month_index * 100 + typical.line_id' %}
{% set swing = draw('bank amount', series_key, '10000 - typical.swing_percent * 100', '10000 + typical.swing_percent * 100') %}

select
    {{ line_key }} as activity_key,
    {{ add_days('months.month_start', 'typical.statement_day - 1') }} as statement_date,
    typical.description,
    {{ quotient(to_cents(parse_accounting('typical.amount')) ~ ' * ' ~ swing, 10000) }} as signed_cents,
    case when typical.booked_day > 0 then {{ add_days('months.month_start', 'typical.booked_day - 1') }} end as booked_on,
    {{ chance('bank entry voided', line_key, 4) }} as is_voided,
    typical.contra_account_id
from {{ ref('seed_bank_statement') }} as typical
cross join {{ ref('raw_months') }} as months
where {{ chance('bank series', series_key, 'typical.months_percent') }}
