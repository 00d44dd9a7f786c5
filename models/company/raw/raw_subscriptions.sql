with slots as (
    select
        customers.customer_id * 2 + slots.n as slot_key,
        slots.n as slot,
        customers.customer_id,
        customers.size_class,
        customers.signed_up_on
    from {{ ref('raw_customers') }} as customers
    cross join ({{ integers(2) }}) as slots
),

started as (
    select
        slot_key,
        slot,
        customer_id,
        size_class,
        {{ add_days('signed_up_on', draw('start delay', 'slot_key', '(slot - 1) * 30', '14 + (slot - 1) * 400')) }} as started_on
    from slots
    where slot = 1 or {{ chance('second subscription', 'slot_key', 'size_class * 12') }}
),

ended as (
    select
        started.*,
        case
            when {{ chance('cancels', 'slot_key', 75) }}
                then {{ add_days('started_on', draw('lifetime', 'slot_key', 45, 1400)) }}
        end as ends_on
    from started
    where started_on <= {{ company_last_day() }}
)

select
    cast(row_number() over (order by started_on, slot_key) as bigint) as subscription_id,
    customer_id,
    size_class,
    slot = 1 as is_first,
    started_on,
    case when ends_on between {{ company_first_day() }} and {{ company_last_day() }} then ends_on end as cancelled_on
from ended
