select cast(i as integer) as borrower_key, 'TX' || (70000 + i) as tax_ref,
  {{ pick('i','seg',['CON','CON','SMB','SP']) }} as segment_cd,
  nullif({{ pick('i','st',['TX','TX','CO','ID','OH','OH','']) }}, '') as state_cd,
  i % 11 = 0 as is_staff,
  cast(30000 + 1000 * {{ draw('i','inc',120) }} as decimal(12,2)) as annual_income_amt,
  date '2023-01-01' + {{ draw('i','j',300) }} as joined_dt
from range(1, 301) t(i)
