select date_key, 200 as seat_quantity from {{ ref('dim_date') }}
