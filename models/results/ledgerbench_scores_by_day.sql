{{ config(enabled=var('ledgerbench_results', false)) }}

with complete_runs as (
    select * from {{ ref('ledgerbench_scores_by_axis') }}
    where is_complete
),

daily as (
    select
        run_date,
        project,
        agent,
        book,
        axis,
        count(*) as runs,
        sum(counted) as counted,
        sum(total) as total
    from complete_runs
    group by run_date, project, agent, book, axis
)

select daily.*, 1e0 * counted / nullif(total, 0) as score
from daily
