select i as dpt_id, ['Dublin','Cork','Galway','Belfast','Leeds','Bristol','Glasgow'][i] as dpt_nm, case when i < 4 then 'IE' else 'GB' end as ctry_cd
from range(1, 8) t(i)
