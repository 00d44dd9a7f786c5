select earlier.subscription_id, earlier.valid_from
from {{ ref('plan_history') }} as earlier
inner join {{ ref('plan_history') }} as later
    on earlier.subscription_id = later.subscription_id and earlier.valid_from < later.valid_from
where earlier.valid_to is null or earlier.valid_to > later.valid_from
