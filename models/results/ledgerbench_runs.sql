{{ config(enabled=var('ledgerbench_results', false)) }}

with published as (
    {{ ledgerbench_dbt.published_runs() }}
)

select
    published.*,
    cast(started_at as date) as run_date,
    row_number() over (partition by project, agent order by started_at desc, run_id) = 1 as is_latest
from published
