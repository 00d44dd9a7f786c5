{% macro company_timezone() %}{{ return('America/New_York') }}{% endmacro %}

{% macro company_first_day() %}{{ return("date '2024-01-01'") }}{% endmacro %}

{% macro company_last_day() %}{{ return("date '2026-01-31'") }}{% endmacro %}

{% macro company_day_count() %}{{ return(762) }}{% endmacro %}


{% macro company_scale() %}
    {%- set scale = var('scale', 1) | string -%}
    {%- if execute and (not scale.isdigit() or scale | int < 1) -%}
        {{ exceptions.raise_compiler_error(
            "The var `scale` must be a whole number of at least 1, not '" ~ scale ~ "'. Try --vars '{scale: 10}'."
        ) }}
    {%- endif -%}
    {{- return(scale | int) -}}
{% endmacro %}
