{% for domain in ['gold_orders', 'gold_subscriptions', 'gold_usage', 'gold_ledger', 'gold_bank'] %}
select metric, start_date, end_date, slice_dimension, slice_value, value
from {{ ref(domain) }}
{% if not loop.last %}union all{% endif %}
{% endfor %}
