select stations.station_id, amenities.amenity
from {{ ref('stations') }} as stations
inner join (
    values ('shelter', 2), ('charging', 3), ('repair_stand', 4)
) as amenities (amenity, every)
    on stations.station_id % amenities.every = 0
