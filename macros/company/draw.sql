{#
    A repeatable whole number from `low` to `high` for each value of the integer `key`.

    It is a cubic in the key, modulo the prime 2^31 - 1, whose coefficients come from `topic` and
    the var `company_seed`. Any four keys get independent draws, as do any two topics. Each product
    is under 2^62, so bigint never overflows and every engine gives the same number.
#}
{% macro draw(topic, key, low, high) %}
    {%- set prime = 2147483647 -%}
    {%- set digest = local_md5(var('company_seed', 1) ~ ':' ~ topic) -%}
    {%- set x = '(cast(' ~ key ~ ' as bigint) % ' ~ prime ~ ')' -%}
    ({{ low }} + ((({{ digest[:8] | int(base=16) % prime }}
    {%- for start in (8, 16, 24) %} * {{ x }} + {{ digest[start:start + 8] | int(base=16) % prime }}) % {{ prime }}
    {%- endfor %} % (({{ high }}) - ({{ low }}) + 1))
{%- endmacro %}


{# True for about `percent` in a hundred keys. #}
{% macro chance(topic, key, percent) -%}
    ({{ ledgerbench_dbt.draw(topic, key, 1, 100) }} <= {{ percent }})
{%- endmacro %}


{# One of the texts in `percents`, a mapping from each text to its share of a hundred. #}
{% macro pick(topic, key, percents) -%}
    case
    {%- set shares = percents.values() | list %}
    {%- for text in percents %}
        {%- if loop.last %} else '{{ text }}'
        {%- else %} when {{ ledgerbench_dbt.chance(topic, key, shares[:loop.index] | sum) }} then '{{ text }}'
        {%- endif %}
    {%- endfor %} end
{%- endmacro %}


{# A UTC timestamp in the waking hours of a local day; some fall on its very first or last second. #}
{% macro draw_time(topic, key, day) %}
    {%- set seconds -%}
        case {{ ledgerbench_dbt.draw(topic ~ ' boundary', key, 1, 50) }}
            when 1 then 0
            when 2 then 86399
            else {{ ledgerbench_dbt.draw(topic, key, 7 * 3600, 86399) }}
        end
    {%- endset -%}
    {{ ledgerbench_dbt.utc_time(day, seconds) }}
{%- endmacro %}
