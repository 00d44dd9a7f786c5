-- title: Snowflake's upper case
-- dialect: snowflake
-- expect: fan_out
select sum(L."FEE") from MAIN.LOANS L join RENEWALS R using (LOAN_ID);

-- title: Snowflake's QUALIFY and IFF
-- dialect: snowflake
-- expect: pass
with r as (select * from renewals qualify row_number() over (partition by loan_id order by day)
  = 1)
select sum(iff(desk = 'a', fee, 0)) from loans join r using (loan_id);

-- title: Snowflake's FLATTEN
-- dialect: snowflake
-- expect: fan_out
select sum(fee) from loans, lateral flatten(input => split(labels, ',')) f where f.value = 'a';

-- title: Snowflake's first flattened element
-- dialect: snowflake
-- expect: pass
select sum(fee) from loans, lateral flatten(input => split(labels, ',')) f where f.index = 0;

-- title: Snowflake's as-of join
-- dialect: snowflake
-- expect: pass
select sum(fee * rate) from loans l asof join rates x match_condition (l.lent_on >= x.day) on
  l.currency = x.currency;

-- title: Snowflake's time zones
-- dialect: snowflake
-- expect: pass
select sum(balance) from wallets where to_date(convert_timezone('UTC', 'Asia/Tokyo', taken_at))
  = '2025-01-31';

-- title: BigQuery's UNNEST
-- dialect: bigquery
-- expect: fan_out
select sum(fee) from `main.loans`, unnest(split(labels)) as label where label = 'a';

-- title: BigQuery's IN UNNEST
-- dialect: bigquery
-- expect: pass
select safe_divide(sum(fee), countif(fee > 0)) from main.loans where 'a' in
  unnest(split(labels));

-- title: BigQuery's array of dates
-- dialect: bigquery
-- expect: pass
select d, sum(fee) from unnest(generate_date_array('2025-01-01', '2025-01-31')) d left join
  loans on lent_on <= d group by d;

-- title: Spark's LATERAL VIEW
-- dialect: spark
-- expect: fan_out
select sum(fee) from loans lateral view explode(split(labels, ',')) e as label;

-- title: Spark's semi-join
-- dialect: spark
-- expect: pass
select sum(fee) from loans l left semi join renewals r on r.loan_id = l.loan_id;

-- title: Spark's trailing ROLLUP
-- dialect: spark
-- expect: fan_out
select topic, sum(price) from lines join topics using (book_id) group by topic with rollup;

-- title: Databricks' EXPLODE in a select list
-- dialect: databricks
-- expect: fan_out
select sum(fee) from (select fee, explode(split(labels, ',')) from loans);

-- title: Postgres' series in a select list
-- dialect: postgres
-- expect: fan_out
select sum(fee) from (select fee, generate_series(1, 3) from loans) t;

-- title: Postgres' series of days
-- dialect: postgres
-- expect: pass
with d as (select generate_series('2025-01-01'::date, '2025-01-31'::date, '1 day')::date as day)
select sum(fee) from d left join loans on lent_on = d.day;

-- title: Postgres' functions that return rows
-- dialect: postgres
-- expect: fan_out
select sum(fee) from (select fee, regexp_split_to_table(labels, ',') from loans) t;

-- title: Postgres' FETCH FIRST
-- dialect: postgres
-- expect: pass
select sum(fee) from loans l cross join lateral (select 1 from renewals r where r.loan_id =
  l.loan_id fetch first row only) x;

-- title: Redshift's TOP and NVL
-- dialect: redshift
-- expect: pass
select sum(nvl(fee, 0) * rate) from loans cross join (select top 1 rate from rates order by day
  desc) x;

-- title: Trino's UNNEST
-- dialect: trino
-- expect: fan_out
select sum(fee) from loans cross join unnest(split(labels, ',')) with ordinality as u (label, n);

-- title: Trino's first element
-- dialect: trino
-- expect: pass
select sum(fee) from loans cross join unnest(split(labels, ',')) with ordinality as u (label, n)
  where n = 1;
