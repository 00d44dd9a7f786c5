select date_day, month_start, is_weekend
from {{ ref('raw_days') }}
