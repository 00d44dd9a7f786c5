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

verdicts as (
    select
        history.*,
        case when agent_action = 'answer' and coalesce(cause, '') <> 'no_answer' then 1 else 0 end as answered
    from {{ ledgerbench_dbt.history('verdict') }} as history
    where is_graded and publication_id in (select publication_id from latest)
),

answerable as (
    select
        publication_id, book, count(*) as total,
        sum(answered) as answered,
        sum(case when ran_fine or agent_sql is not null then answered else 0 end) as with_sql,
        sum(case when definitional = 'pass' then 1 else 0 end) as counted
    from verdicts
    where expected_action = 'answer'
    group by publication_id, book
),

-- `definitional` is counted afresh, since stored rows may leave the unanswered questions out of it.
scores as (
    select
        history.publication_id, history.book, history.axis,
        coalesce(answerable.counted, history.counted) as counted,
        coalesce(answerable.total, history.total) as total,
        history.undecided
    from {{ ledgerbench_dbt.history('score') }} as history
    left join answerable
        on answerable.publication_id = history.publication_id and answerable.book = history.book
        and history.axis = 'definitional'
    union all
    select
        publication_id, book, {{ dbt.concat(["'metric:'", 'lower(metric)']) }},
        sum(case when business_correct then 1 else 0 end), count(*), 0
    from verdicts
    where metric is not null
    group by publication_id, book, lower(metric)
),

shares as (
    select *, 1e0 * counted / nullif(total, 0) as score from scores
),

held as (
    select
        latest.agent, latest.run_id, latest.publication_id, shares.book,
        coalesce(shares.axis, thresholds.axis) as axis, thresholds.axis as given_as,
        shares.total, shares.undecided, shares.score, thresholds.minimum
    from latest
    cross join thresholds
    left join shares
        on shares.publication_id = latest.publication_id
        and (shares.axis = thresholds.axis or (thresholds.axis = 'metric:*' and shares.axis like 'metric:%'))
),

score_problems as (
    select
        case when total > undecided then 'under its threshold' else 'not measured' end as problem,
        agent, run_id, book, axis, score, minimum
    from held
    -- Some engines divide in decimals, and a share that equals its threshold on paper must pass.
    where not coalesce(total > undecided and score >= minimum - 1e-12, false)
        -- A metric's own threshold replaces the one for each metric.
        and (given_as = axis or axis not in (select axis from thresholds))
    union all
    select
        case when 2 * answered < answerable.total then 'most questions got no answer' else 'most questions got no SQL' end,
        agent, run_id, held.book, axis,
        1e0 * case when 2 * answered < answerable.total then answered else with_sql end / answerable.total, 0.5
    from held
    inner join answerable on answerable.publication_id = held.publication_id and answerable.book = held.book
    where (axis in ('grain', 'ran_fine') and 2 * with_sql < answerable.total)
        or (axis in ('faithfulness', 'ambiguity', 'refusal') and 2 * answered < answerable.total)
    union all
    select
        case when axis = 'critical' then 'a critical question is wrong' else 'worse than its --baseline' end,
        agent, run_id, book, axis, score, 1
    from latest
    inner join shares on shares.publication_id = latest.publication_id
    where axis in ('critical', 'baseline') and counted < total
)

select * from score_problems
union all
select problem, agent, run_id, null, null, null, null from run_problems
{% endset %}

{{ ledgerbench_dbt.log_gate_problems(query) }}
{{ query }}
