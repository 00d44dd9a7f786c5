{# The newest whole publication of each run. `publish` writes a run's own row last. #}
{% macro published_runs() -%}
    select {{ ledgerbench_dbt.history_columns('run') | join(', ') }}
    from (
        select *, row_number() over (partition by run_id order by publication_id desc) as age
        from {{ ledgerbench_dbt.history('run') }} as history
    ) as publications
    where age = 1
{%- endmacro %}


{# A history table or, until the first `publish` creates it, its columns with no rows. #}
{% macro history(kind) -%}
    {%- set table = source('ledgerbench_history', 'ledgerbench_' ~ kind ~ '_history') -%}
    {%- if not execute or load_relation(table) is not none -%}
        {{ table }}
    {%- else -%}
        (select
        {%- for name, type in ledgerbench_dbt.history_columns(kind).items() %}
            cast(null as {{ type }}) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
        from (select 1 as one) as one_row where 1 = 0)
    {%- endif -%}
{%- endmacro %}


{% macro history_columns(kind) %}
    {%- set text, whole, real = dbt.type_string(), dbt.type_bigint(), dbt.type_numeric() -%}
    {%- set flag, time = dbt.type_boolean(), dbt.type_timestamp() -%}
    {{- return({
        'run': dict(
            run_id=text, format_version=whole, tool_version=text, project=text, agent=text,
            model=text, started_at=time, finished_at=time, status=text, is_complete=flag,
            why_incomplete=text, gate_status=text, questions=whole, repeats=whole, tolerance=real,
            suite_digest=text, data_digest=text, content_digest=text, published_at=time,
            publication_id=text
        ),
        'score': dict(
            run_id=text, book=text, axis=text, counted=whole, total=whole, undecided=whole,
            score=real, interval_low=real, interval_high=real, publication_id=text
        ),
        'verdict': dict(
            run_id=text, item_id=text, book=text, repeat_index=whole, question=text, metric=text,
            trap=text, expected_action=text, agent_action=text, agent_sql=text, is_graded=flag,
            ran_fine=flag, business_correct=flag, definitional=text, grain=text, ambiguity=text,
            refusal=text, faithfulness=text, cause=text, cause_says=text, publication_id=text
        ),
    }[kind]) -}}
{% endmacro %}
