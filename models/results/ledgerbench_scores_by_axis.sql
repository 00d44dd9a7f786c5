{{ config(enabled=var('ledgerbench_results', false)) }}

with runs as (
    select * from {{ ref('ledgerbench_runs') }}
),

scores as (
    select * from {{ ledgerbench_dbt.history('score') }} as history
)

select
    runs.run_id,
    runs.project,
    runs.agent,
    runs.started_at,
    runs.run_date,
    runs.is_complete,
    runs.is_latest,
    scores.book,
    scores.axis,
    scores.counted,
    scores.total,
    scores.undecided,
    scores.score,
    scores.interval_low,
    scores.interval_high
from runs
inner join scores on scores.publication_id = runs.publication_id
