select i as venue_key, ['The Regent','Corn Exchange','Quayside','The Attic'][i] as venue_name, ['York','York','Hull','Leeds'][i] as city
from range(1, 5) t(i)
