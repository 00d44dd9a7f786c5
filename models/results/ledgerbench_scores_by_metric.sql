{{ config(enabled=var('ledgerbench_results', false)) }}

with graded as (
    select * from {{ ref('ledgerbench_verdicts') }}
    where is_graded
),

by_metric as (
    select
        run_id,
        project,
        agent,
        run_date,
        is_complete,
        is_latest,
        book,
        metric,
        sum(case when business_correct then 1 else 0 end) as counted,
        count(*) as total
    from graded
    group by run_id, project, agent, run_date, is_complete, is_latest, book, metric
)

select by_metric.*, 1e0 * counted / total as score
from by_metric
