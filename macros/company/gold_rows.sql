{#
    Turns a relation with one row per period (and per value of the column `slice_column`) and one
    column per metric into the long shape of gold_metrics. A metric with no value has no row.
#}
{% macro gold_rows(relation, metrics, slice_dimension=none, slice_column='currency') %}
    {%- for metric in metrics %}
select
    cast('{{ metric }}' as {{ dbt.type_string() }}) as metric,
    start_date,
    end_date,
    cast({{ "'" ~ slice_dimension ~ "'" if slice_dimension else 'null' }} as {{ dbt.type_string() }}) as slice_dimension,
    cast({{ slice_column if slice_dimension else 'null' }} as {{ dbt.type_string() }}) as slice_value,
    cast({{ metric }} as decimal(30, 8)) as value
from {{ relation }}
where {{ metric }} is not null
{% if not loop.last %}union all{% endif %}
    {%- endfor %}
{% endmacro %}
