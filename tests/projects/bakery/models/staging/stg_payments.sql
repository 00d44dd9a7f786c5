select
    n::integer as payment_id,
    (1 + n % 1200)::integer as order_id,
    ['credit_card', 'credit_card', 'coupon', 'bank_transfer'][n * n % 53 % 4 + 1] as payment_method,
    (3 + n * 37 % 2900 / 100)::decimal(10, 2) as amount
from range(1, 1501) as numbers (n)
