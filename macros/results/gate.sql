{# `ledgerbench_fail_under` as a query. A run must have graded something, whatever it says. #}
{% macro gate_thresholds() %}
    {%- set given = var('ledgerbench_fail_under', none) -%}
    {%- set given = {} if given is none else given if given is mapping else {'overall': given} -%}
    {%- set names = ['overall', 'business_correct', 'ran_fine', 'definitional', 'grain', 'ambiguity', 'refusal', 'faithfulness'] -%}
    {%- set minimums = {'business_correct': 0} -%}
    {%- for name, written in given.items() -%}
        {%- set text = written | string | trim -%}
        {%- set share = (text[:-1] ~ 'e-2' if text.endswith('%') else text) | float(-1) -%}
        {%- set is_metric = modules.re.fullmatch('metric:([*]|[\\w.-]+)', name | string) -%}
        {%- if execute and (not (is_metric or name in names) or not 0 <= share <= 1) -%}
            {{ exceptions.raise_compiler_error(
                "ledgerbench_fail_under has " ~ name ~ ": " ~ written ~ ". Give a share from 0 to 1 for any of "
                ~ names | join(', ') ~ ", metric:NAME or metric:*, as in {overall: 0.8, grain: 0.95}."
            ) }}
        {%- endif -%}
        {%- do minimums.update({'business_correct' if name == 'overall' else name | lower: share}) -%}
    {%- endfor -%}
    {%- for name, share in minimums.items() %}
        {{ 'union all ' if not loop.first }}select '{{ name }}' as axis, {{ '%.17e' % share }} as minimum
    {%- endfor %}
{% endmacro %}


{# `ledgerbench_agent` as a query. Unset, it is one null, which stands for every agent. #}
{% macro gate_agents() %}
    {%- set given = var('ledgerbench_agent', none) or [none] -%}
    {%- for name in ([given] if given is string or given is not iterable else given) %}
        {%- set value = 'null' if name is none else "'" ~ dbt.escape_single_quotes(name | string) ~ "'" %}
        {{ 'union all ' if not loop.first }}select cast({{ value }} as {{ dbt.type_string() }}) as agent
    {%- endfor %}
{% endmacro %}


{# The UTC time before which a run is stale. #}
{% macro gate_cutoff() %}
    {%- set given = var('ledgerbench_max_age_hours', 48) -%}
    {%- set hours = given | string | float(-1) -%}
    {%- if not execute -%}
        {{ return('null') }}
    {%- elif not 0 < hours <= 1000000 -%}
        {{ exceptions.raise_compiler_error("ledgerbench_max_age_hours is " ~ given ~ ". Give a number of hours, such as 48.") }}
    {%- endif -%}
    cast('{{ (run_started_at - modules.datetime.timedelta(hours=hours)).strftime("%Y-%m-%d %H:%M:%S") }}' as timestamp)
{%- endmacro %}


{# dbt would print only how many rows failed, and a job's log should say why. #}
{% macro log_gate_problems(query) %}
    {%- if execute and flags.WHICH in ('build', 'test', 'retry') -%}
        {%- for row in run_query(query) -%}
            {%- set details = [] -%}
            {%- for name, value in row.items() if value is not none and name | lower != 'problem' -%}
                {%- do details.append(name | lower ~ ' ' ~ (tojson(value) if value is string else '%.4g' % value)) -%}
            {%- endfor -%}
            {%- do log('ledgerbench_gate: ' ~ ([row[0]] + details) | join(', '), info=true) -%}
        {%- endfor -%}
    {%- endif -%}
{% endmacro %}
