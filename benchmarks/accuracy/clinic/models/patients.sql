select i as patient_id, ['insured', 'insured', 'self pay', 'membership plan'][1 + (md5_number_lower(i || 'a') % 4)::int] as coverage, ['child', 'adult', 'adult', 'senior'][1 + (md5_number_lower(i || 'b') % 4)::int] as age_group, (md5_number_lower(i || 'c') % 20)::int = 0 as is_training_record, date '2021-01-01' + (md5_number_lower(i || 'd') % 1090)::int as registered_on
from range(1, 901) t(i)
