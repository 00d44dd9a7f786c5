{% macro draw(seed, salt, n) %}cast(cast('0x' || substr(md5(({{ seed }}) || '{{ salt }}'), 1, 7) as integer) % {{ n }} as integer){% endmacro %}
{% macro pick(seed, salt, options) %}({{ options }})[1 + {{ draw(seed, salt, options | length) }}]{% endmacro %}
