-- Remainders by primes scatter the rows the same way in every build.
select
    cast(n + 1 as integer) as ride_id,
    cast(1 + (n * n * 7 + n * 13) % 1009 % 300 as integer) as member_id,
    cast(1 + n * n % 211 % 11 as integer) as station_id,
    case
        when n % 13 = 0 then 'cancelled'
        when n % 29 = 0 then 'faulty'
        else 'completed'
    end as status,
    case when n % 7 < 3 then 'electric' else 'classic' end as bike_type,
    timestamp '2025-01-01' + to_minutes(n * n * 7919 % 999983 % 525600) as started_at,
    cast(5 + n * 31 % 173 as integer) as planned_minutes
from range(6000) as numbers (n)
