select station_id, station_name, district, dock_capacity
from {{ ref('station_list') }}
