{% macro from_cents(cents) -%}
    cast(cast({{ cents }} as decimal(20, 0)) * 0.01 as decimal(18, 2))
{%- endmacro %}


{% macro to_cents(amount) -%}
    cast(({{ amount }}) * 100 as bigint)
{%- endmacro %}


{# '(1,250.00)' becomes -1250.00. #}
{% macro parse_accounting(text) -%}
    cast(replace(replace(replace({{ text }}, ',', ''), '(', '-'), ')', '') as decimal(18, 2))
{%- endmacro %}


{# -125000 becomes '(1,250.00)'. #}
{% macro format_accounting(cents) %}
    {%- set digits = adapter.dispatch('format_cents', 'ledgerbench_dbt')('abs(' ~ cents ~ ')') -%}
    case when {{ cents }} < 0 then '(' || {{ digits }} || ')' else {{ digits }} end
{%- endmacro %}

{% macro default__format_cents(cents) -%}
    to_char({{ ledgerbench_dbt.from_cents(cents) }}, 'FM999,999,999,990.00')
{%- endmacro %}

{% macro duckdb__format_cents(cents) -%}
    printf('%,d.%02d', {{ cents }} // 100, {{ cents }} % 100)
{%- endmacro %}

{% macro spark__format_cents(cents) -%}
    format_number({{ ledgerbench_dbt.from_cents(cents) }}, 2)
{%- endmacro %}
