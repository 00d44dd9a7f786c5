select
    n::integer as order_id,
    (1 + n * n % 1009 % (4 + n // 6))::integer as customer_id,
    date '2023-01-01' + (n * 2 // 3)::integer as order_date,
    ['completed', 'completed', 'completed', 'shipped', 'placed', 'returned', 'return_pending'][
        n * n % 101 % 7 + 1
    ] as status
from range(1, 1201) as numbers (n)
