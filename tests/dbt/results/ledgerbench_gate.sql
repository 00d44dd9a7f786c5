{{ config(enabled=var('ledgerbench_results', false) and var('ledgerbench_gate', true)) }}

-- One row for each reason why an agent's latest run does not pass. It reads the history itself, so
-- it is never behind. Without this parent, a failure would make `dbt build` skip the result models:
-- {{ ref('ledgerbench_regressions') }}

{% set query %}
with runs as (
    {{ ledgerbench_dbt.published_runs() }}
),

ranked as (
    select *, row_number() over (partition by project, agent order by started_at desc, run_id) as recency
    from runs
),

wanted as ({{ ledgerbench_dbt.gate_agents() }}),

thresholds as ({{ ledgerbench_dbt.gate_thresholds() }}),

latest as (
    select ranked.*, coalesce(wanted.agent, '') as wanted_as
    from ranked
    cross join wanted
    where ranked.recency = 1 and ranked.agent = coalesce(wanted.agent, ranked.agent)
),

run_problems as (
    select 'no run is published in {{ source("ledgerbench_history", "ledgerbench_run_history").schema }}' as problem, wanted.agent, latest.run_id
    from wanted
    left join latest on latest.wanted_as = coalesce(wanted.agent, '')
    where latest.run_id is null
    union all
    select 'incomplete', agent, run_id from latest where not is_complete
    union all
    select 'stale', agent, run_id from latest where started_at < {{ ledgerbench_dbt.gate_cutoff() }}
    {%- if var('ledgerbench_fail_under', none) in (none, {}) %}
    union all
    select 'under its own --fail-under', agent, run_id from latest where is_complete and gate_status = 'failed'
    {%- endif %}
),

score_problems as (
    select
        case when scores.total > scores.undecided then 'under its threshold' else 'not measured' end as problem,
        latest.agent, latest.run_id, scores.book, thresholds.axis, scores.score, thresholds.minimum
    from latest
    cross join thresholds
    left join {{ ledgerbench_dbt.history('score') }} as scores
        on scores.publication_id = latest.publication_id and scores.axis = thresholds.axis
    where not coalesce(scores.total > scores.undecided and scores.score >= thresholds.minimum, false)
)

select * from score_problems
union all
select problem, agent, run_id, null, null, null, null from run_problems
{% endset %}

{{ ledgerbench_dbt.log_gate_problems(query) }}
{{ query }}
