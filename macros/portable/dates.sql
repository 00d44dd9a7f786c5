{% macro add_days(day, days) %}
    {{- return(adapter.dispatch('add_days', 'ledgerbench_dbt')(day, days)) -}}
{% endmacro %}

{% macro default__add_days(day, days) -%}
    ({{ day }} + cast({{ days }} as integer))
{%- endmacro %}

{% macro spark__add_days(day, days) -%}
    date_add({{ day }}, cast({{ days }} as int))
{%- endmacro %}


{% macro days_between(earlier, later) %}
    {{- return(adapter.dispatch('days_between', 'ledgerbench_dbt')(earlier, later)) -}}
{% endmacro %}

{% macro default__days_between(earlier, later) -%}
    ({{ later }} - {{ earlier }})
{%- endmacro %}

{% macro spark__days_between(earlier, later) -%}
    datediff({{ later }}, {{ earlier }})
{%- endmacro %}


{# The UTC timestamp that lies `seconds` after the start of a day in the reporting time zone. #}
{% macro utc_time(day, seconds) %}
    {{- return(adapter.dispatch('utc_time', 'ledgerbench_dbt')(day, seconds, ledgerbench_dbt.company_timezone())) -}}
{% endmacro %}

{% macro default__utc_time(day, seconds, zone) -%}
    (timezone('UTC', timezone('{{ zone }}', cast({{ day }} as timestamp))) + ({{ seconds }}) * interval '1 second')
{%- endmacro %}

{% macro spark__utc_time(day, seconds, zone) -%}
    timestamp_seconds(unix_seconds(to_utc_timestamp(cast({{ day }} as timestamp), '{{ zone }}')) + ({{ seconds }}))
{%- endmacro %}


{# The day in the reporting time zone on which a UTC timestamp falls. #}
{% macro local_day(utc_timestamp) %}
    {{- return(adapter.dispatch('local_day', 'ledgerbench_dbt')(utc_timestamp, ledgerbench_dbt.company_timezone())) -}}
{% endmacro %}

{% macro default__local_day(utc_timestamp, zone) -%}
    cast(timezone('{{ zone }}', timezone('UTC', {{ utc_timestamp }})) as date)
{%- endmacro %}

{% macro spark__local_day(utc_timestamp, zone) -%}
    cast(from_utc_timestamp({{ utc_timestamp }}, '{{ zone }}') as date)
{%- endmacro %}
