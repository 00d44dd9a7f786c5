select i as patron_key, ['individual', 'individual', 'individual', 'school', 'company'][1 + (md5_number_lower(i || 'a') % 5)::int] as patron_type, (md5_number_lower(i || 'b') % 18)::int = 0 as is_house_account
from range(1, 801) t(i)
