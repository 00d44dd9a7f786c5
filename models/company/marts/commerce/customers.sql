select
    customer_id,
    customer_name,
    'billing@' || email_domain as billing_email,
    industry,
    segment,
    country,
    region,
    is_test,
    {{ draw_time('signup time', 'customer_id', 'signed_up_on') }} as signed_up_at
from {{ ref('raw_customers') }}
