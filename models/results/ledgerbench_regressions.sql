{{ config(enabled=var('ledgerbench_results', false)) }}

with questions as (
    select
        run_id, project, agent, started_at, run_date, is_latest, book, item_id, question, metric, trap,
        1e0 * sum(case when business_correct then 1 else 0 end) / count(*) as score,
        min(cause) as cause
    from {{ ref('ledgerbench_verdicts') }}
    where is_graded
    group by run_id, project, agent, started_at, run_date, is_latest, book, item_id, question, metric, trap
),

{% set in_order = 'partition by project, agent, book, item_id order by started_at, run_id desc' -%}

with_previous as (
    select
        questions.*,
        lag(run_id) over ({{ in_order }}) as previous_run_id,
        lag(score) over ({{ in_order }}) as previous_score
    from questions
)

select *
from with_previous
where score < previous_score
