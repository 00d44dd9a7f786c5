select
    cast(row_number() over (order by shipped_at, shipment_key) as bigint) as shipment_id,
    order_id,
    carrier,
    shipped_at,
    {{ from_cents('cost_cents') }} as shipping_cost
from {{ ref('raw_shipments') }}
