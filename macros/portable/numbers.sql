{# A query with one bigint column, n, that runs from 1 to `last`. #}
{% macro integers(last) %}
    {{- return(adapter.dispatch('integers', 'ledgerbench_dbt')(last)) -}}
{% endmacro %}

{% macro default__integers(last) -%}
    select cast(n as bigint) as n from generate_series(1, {{ last }}) as series (n)
{%- endmacro %}

{% macro spark__integers(last) -%}
    select id + 1 as n from range({{ last }})
{%- endmacro %}


{# Division of whole numbers that drops the remainder. #}
{% macro quotient(dividend, divisor) %}
    {%- set operator = adapter.dispatch('quotient_operator', 'ledgerbench_dbt')() -%}
    (cast({{ dividend }} as bigint) {{ operator }} cast({{ divisor }} as bigint))
{%- endmacro %}

{% macro default__quotient_operator() %}/{% endmacro %}

{% macro duckdb__quotient_operator() %}//{% endmacro %}

{% macro spark__quotient_operator() %}div{% endmacro %}


{# Engines keep different scales in decimal division; they agree on doubles. #}
{% macro ratio(numerator, denominator) %}
    {%- set double = adapter.dispatch('type_double', 'ledgerbench_dbt')() -%}
    cast({{ numerator }} as {{ double }}) / nullif(cast({{ denominator }} as {{ double }}), 0)
{%- endmacro %}

{% macro default__type_double() %}double precision{% endmacro %}

{% macro spark__type_double() %}double{% endmacro %}
