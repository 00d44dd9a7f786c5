{# Declares that `columns` identify a row, and returns each combination that occurs more than once. #}
{% test grain(model, columns) %}

{%- if columns is string or columns is mapping or columns is not iterable or not columns -%}
    {{ exceptions.raise_compiler_error(
        "The grain test needs `columns` as a list of column names, such as [order_id, line_number]; got: " ~ columns
    ) }}
{%- endif %}

select {{ columns | join(', ') }}, count(*) as rows_with_this_key
from {{ model }}
group by {{ columns | join(', ') }}
having count(*) > 1

{% endtest %}
