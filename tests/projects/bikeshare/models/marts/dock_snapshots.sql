select
    cast(n * 100 + stations.station_id as integer) as snapshot_id,
    stations.station_id,
    date '2025-01-01' + cast(n as integer) as snapshot_date,
    cast((n * n + stations.station_id * 5) % 97 % stations.dock_capacity as integer) as bikes_docked
from {{ ref('stations') }} as stations
cross join range(365) as days (n)
