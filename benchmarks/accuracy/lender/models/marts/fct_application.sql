with a as (
  select cast(i as integer) as app_key, 1 + {{ draw('i','b',300) }} as borrower_key,
    timestamp '2024-01-01 08:00:00' + to_days({{ draw('i','d',700) }}) + to_minutes({{ draw('i','m',800) }}) as submitted_ts,
    {{ pick('i','dec',['A','A','A','A','A','A','D','D','W','P']) }} as decision_cd,
    {{ pick('i','ch',['BR','WEB','WEB','BKR']) }} as channel_cd,
    cast(2000 + 500 * {{ draw('i','r',70) }} as decimal(12,2)) as requested_amt, 560 + {{ draw('i','s',270) }} as bureau_score
  from range(1, 1601) t(i))
select *, case when decision_cd <> 'P' then cast(submitted_ts as date) + 1 + app_key % 9 end as decided_dt from a
