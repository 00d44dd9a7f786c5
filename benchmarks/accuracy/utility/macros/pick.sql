{% macro pick(salt, n) -%}
cast(cast('0x' || substr(md5(i || '{{ salt }}'), 1, 7) as integer) % {{ n }} as integer)
{%- endmacro %}
