select
    user_id,
    customer_id,
    first_name || ' ' || last_name as full_name,
    lower(first_name) || cast(user_id as {{ dbt.type_string() }}) || '@' || email_domain as email,
    user_role,
    created_on
from {{ ref('raw_users') }}
