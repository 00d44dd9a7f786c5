select
    ['Aldby', 'Holford', 'Stublach'][1 + i % 3] as storage_site,
    date '2025-01-01' + cast(i // 3 as integer) as gas_day,
    2000 + {{ pick('gas_storage.stock_mwh', 7001) }} as stock_mwh
from range(1095) as numbers (i)
