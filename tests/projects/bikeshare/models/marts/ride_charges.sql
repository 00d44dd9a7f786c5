{{ config(alias='charges', schema='billing') }}

select
    rides.ride_id * 10 + kinds.position as charge_id,
    rides.ride_id,
    kinds.charge_type,
    cast(rides.billed_at as date) + kinds.days_later as charged_on,
    cast(kinds.base_amount + rides.ride_id % 9 * 0.05 as decimal(10, 2)) as amount
from {{ ref('rides') }} as rides
inner join (
    values
        (1, 'unlock', 1, 0, 0.50),
        (2, 'overtime', 3, 0, 2.00),
        (3, 'out_of_dock', 10, 1, 4.00),
        (4, 'credit', 8, 6, 1.25)
) as kinds (position, charge_type, every, days_later, base_amount)
    on rides.ride_id % kinds.every = 0
where rides.status != 'cancelled'
