select i as clinic_id, ['Maple Grove','Riverside','Oak Park','Lakeview','Hillcrest','Union Square'][i] as clinic_name, ['North','South','Central'][1 + i % 3] as region
from range(1, 7) t(i)
