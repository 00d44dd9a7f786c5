select
    n::integer as customer_id,
    ['Ada', 'Bo', 'Cleo', 'Dev'][n % 4 + 1] as first_name,
    ['Marsh', 'Okafor', 'Lind'][n % 3 + 1] as last_name
from range(1, 241) as numbers (n)
