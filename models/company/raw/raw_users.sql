{% set key = 'customers.customer_id * 10 + slots.n' %}

with drawn as (
    select
        {{ key }} as user_key,
        slots.n as slot,
        customers.customer_id,
        customers.email_domain,
        {{ add_days('customers.signed_up_on', '(slots.n - 1) * ' ~ draw('invite delay', key, 0, 20)) }} as created_on
    from {{ ref('raw_customers') }} as customers
    cross join ({{ integers(7) }}) as slots
    where slots.n <= {{ draw('team size', 'customers.customer_id', 'customers.size_class', 'customers.size_class * 2 + 1') }}
)

select
    cast(row_number() over (order by drawn.created_on, drawn.user_key) as bigint) as user_id,
    drawn.customer_id,
    firsts.first_name,
    lasts.last_name,
    drawn.email_domain,
    case
        when drawn.slot = 1 then 'owner'
        else {{ pick('role', 'drawn.user_key', {'manager': 35, 'cashier': 50, 'bookkeeper': 15}) }}
    end as user_role,
    {{ draw('engagement', 'drawn.user_key', 5, 90) }} as engagement_percent,
    drawn.created_on
from drawn
inner join {{ ref('seed_names') }} as firsts on {{ draw('first name', 'drawn.user_key', 1, 20) }} = firsts.name_id
inner join {{ ref('seed_names') }} as lasts on {{ draw('last name', 'drawn.user_key', 1, 20) }} = lasts.name_id
where drawn.created_on <= {{ company_last_day() }}
