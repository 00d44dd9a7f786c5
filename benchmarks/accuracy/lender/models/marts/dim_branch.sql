select branch_key, branch_nm, territory, cast(rent as decimal(12,2)) as monthly_rent_amt, is_open
from (values (1,'Austin','South',5200,true),(2,'Dallas','South',6100,true),(3,'Denver','Mountain',5200,true),(4,'Boise','Mountain',3100,false),(5,'Columbus','Midwest',3900,true),(6,'Toledo','Midwest',2800,true)) t(branch_key, branch_nm, territory, rent, is_open)
