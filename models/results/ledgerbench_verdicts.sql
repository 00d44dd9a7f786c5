{{ config(enabled=var('ledgerbench_results', false)) }}

with runs as (
    select * from {{ ref('ledgerbench_runs') }}
),

verdicts as (
    select * from {{ ledgerbench_dbt.history('verdict') }} as history
)

select
    runs.project,
    runs.agent,
    runs.started_at,
    runs.run_date,
    runs.is_complete,
    runs.is_latest,
    verdicts.*
from runs
inner join verdicts on verdicts.publication_id = runs.publication_id
