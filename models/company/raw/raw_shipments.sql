{% set key = 'orders.order_id * 3 + parcels.n' %}

with parcels as (
    select
        {{ key }} as shipment_key,
        orders.order_id,
        {{ add_days('orders.ordered_on', '(parcels.n - 1) * 3 + ' ~ draw('days to ship', key, 1, 3)) }} as shipped_on
    from {{ ref('raw_orders') }} as orders
    cross join ({{ integers(3) }}) as parcels
    where orders.status = 'completed'
        and {{ chance('split shipment', 'orders.order_id', 'case parcels.n when 1 then 100 when 2 then 30 else 8 end') }}
)

select
    shipment_key,
    order_id,
    {{ pick('carrier', 'shipment_key', {'UPS': 42, 'FedEx': 33, 'DHL': 25}) }} as carrier,
    {{ draw('freight', 'shipment_key', 850, 6400) }} as cost_cents,
    {{ draw_time('shipment time', 'shipment_key', 'shipped_on') }} as shipped_at
from parcels
where shipped_on <= {{ company_last_day() }}
