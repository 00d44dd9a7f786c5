with periods as (
    select
        members.member_id,
        step,
        case
            when step = 0 then members.joined_on
            else date '2025-01-01' + cast((step - 1) * 170 + members.member_id % 160 as integer)
        end as valid_from
    from {{ ref('members') }} as members
    inner join range(3) as steps (step) on step <= members.member_id % 3
)

select
    cast(member_id * 10 + step as integer) as membership_id,
    member_id,
    ['casual', 'monthly', 'annual'][1 + (member_id // 3 + step) % 3] as plan,
    valid_from,
    lead(valid_from) over (partition by member_id order by step) as valid_to
from periods
