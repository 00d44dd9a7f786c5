-- title: grouping by a child's column that completes its key
-- expect: pass
select t.topic, sum(i.price) from lines i join topics t using (book_id) group by 1;

-- title: grouping by another column of the child
-- expect: fan_out
select r.desk, sum(l.fee) from loans l join renewals r on r.loan_id = l.loan_id group by all;

-- title: grouping by the child's key
-- expect: pass
select r.renewal_id, sum(l.fee) from loans l left join renewals r on r.loan_id = l.loan_id group
  by 1;

-- title: grouping by a function of the key
-- expect: fan_out
select left(t.topic, 1), sum(i.price) from lines i join topics t using (book_id) group by 1;

-- title: overlapping subtotals added up
-- expect: fan_out
with s as (select topic, sum(price) x from lines join topics using (book_id) group by 1)
select sum(x) from s;

-- title: overlapping subtotals averaged
-- expect: pass
with s as (select topic, sum(price) x from lines join topics using (book_id) group by 1)
select avg(x) from s;

-- title: a share of overlapping subtotals
-- expect: fan_out
select topic, sum(price) / sum(sum(price)) over () from lines join topics using (book_id) group
  by 1;

-- title: a running total of subtotals
-- expect: pass
select lent_on, sum(sum(fee)) over (order by lent_on) from loans group by 1;

-- title: a subtotal repeated by a later join
-- expect: fan_out
with s as (select loan_id, sum(charge) x from renewals group by 1)
select avg(x) from s join fines using (loan_id);

-- title: a maximum for each parent
-- expect: pass
select sum(x) from (select l.loan_id, max(l.fee) x from loans l join renewals r on r.loan_id =
  l.loan_id group by 1);

-- title: a maximum for each parent and child column
-- expect: fan_out
select avg(x) from (select l.loan_id, r.desk, max(l.fee) x from loans l join renewals r on
  r.loan_id = l.loan_id group by 1, 2);

-- title: SUM DISTINCT
-- expect: distinct_repair
select sum(distinct l.fee) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: AVG DISTINCT
-- expect: distinct_repair
select avg(distinct l.fee) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: SUM DISTINCT within the parent's own group
-- expect: pass
select l.loan_id, sum(distinct l.fee) from loans l join renewals r on r.loan_id = l.loan_id
  group by 1;

-- title: DISTINCT without the key
-- expect: distinct_repair
select sum(fee) from (select distinct l.member_id, l.fee from loans l join renewals r on
  r.loan_id = l.loan_id);

-- title: GROUP BY as DISTINCT
-- expect: distinct_repair
select sum(fee) from (select l.fee from loans l join renewals r on r.loan_id = l.loan_id group
  by 1);

-- title: DISTINCT with the child's copy of the key
-- expect: pass
select sum(fee) from (select distinct r.loan_id, l.fee from loans l join renewals r on r.loan_id
  = l.loan_id);

-- title: DISTINCT of every column of the parent
-- expect: pass
select sum(fee) from (select distinct l.* from loans l join renewals r on r.loan_id = l.loan_id);

-- title: DISTINCT with a key that may be null
-- expect: pass
select sum(amount) from (select distinct f.fine_id, f.amount from fines f join renewals using
  (loan_id));

-- title: a histogram
-- expect: pass
select sum(fee * n) from (select fee, count(*) n from loans group by 1);

-- title: gaps between distinct days
-- expect: pass
with d as (select distinct member_id, lent_on from loans), g as (select lent_on - lag(lent_on)
  over (partition by member_id order by lent_on) gap from d)
select avg(gap) from g;

-- title: UNION merges equal amounts
-- expect: distinct_repair
select sum(x) from (select loan_id, charge x from renewals union select loan_id, amount from
  fines);

-- title: UNION of whole rows
-- expect: pass
select sum(fee) from (select loan_id, fee from loans where branch = 'a' union select loan_id,
  fee from loans where fee > 5);

-- title: UNION ALL repeated by a later join
-- expect: fan_out
select sum(x) from (select loan_id, charge x from renewals union all select loan_id, amount from
  fines) u join lines using (loan_id);

-- title: a tagged UNION ALL
-- expect: pass
with u as (select 'r' kind, loan_id from renewals group by 2 union all select 'f', loan_id from
  fines group by 2)
select kind, sum(fee) from loans join u using (loan_id) group by 1;

-- title: INTERSECT and EXCEPT give keys
-- expect: pass
select sum(fee) from loans join (select loan_id from renewals intersect select loan_id from
  fines except select loan_id from lines) k using (loan_id);

-- title: a row number of at most one
-- expect: pass
select sum(fee) from (select l.fee, row_number() over (partition by l.loan_id) n from loans l
  join renewals r on r.loan_id = l.loan_id) where n <= 1;

-- title: a row number of at most two
-- expect: fan_out
select sum(fee) from (select l.fee, row_number() over (partition by l.loan_id) n from loans l
  join renewals r on r.loan_id = l.loan_id) where n <= 2;

-- title: a row number tested in CASE
-- expect: pass
select sum(case when n = 1 then fee end), sum(charge) from (select l.fee, r.charge, row_number()
  over (partition by l.loan_id) n from loans l join renewals r on r.loan_id = l.loan_id);

-- title: a row number tested in a flag
-- expect: pass
select sum(fee) from (select l.fee, row_number() over w = 1 is_first from loans l join renewals
  r on r.loan_id = l.loan_id window w as (partition by l.loan_id)) where is_first;

-- title: a first child, or none
-- expect: pass
with r as (select loan_id, row_number() over (partition by loan_id order by day) n from
  renewals)
select sum(fee) from loans left join r using (loan_id) where n = 1 or n is null;

-- title: a rank that may tie
-- expect: fan_out
select sum(fee) from (select l.fee from loans l join renewals r on r.loan_id = l.loan_id qualify
  rank() over (partition by l.loan_id order by r.day) = 1);

-- title: a rank that cannot tie
-- expect: pass
select sum(fee) from (select l.fee from loans l join renewals r on r.loan_id = l.loan_id qualify
  rank() over (partition by l.loan_id order by r.day, r.renewal_id) = 1);

-- title: a window is computed before QUALIFY
-- expect: fan_out
select sum(l.fee) over () from loans l join renewals r on r.loan_id = l.loan_id qualify
  row_number() over (partition by l.loan_id) = 1;

-- title: a window's total taken once
-- expect: pass
select sum(x) from (select distinct loan_id, sum(charge) over (partition by loan_id) x from
  renewals);

-- title: a window's total taken for every row
-- expect: fan_out
select sum(x) from (select sum(charge) over (partition by loan_id) x from renewals);

-- title: ROLLUP without a fan-out
-- expect: pass
select city, branch, sum(fee), grouping(city) from loans join members using (member_id) group by
  rollup (1, 2);

-- title: ROLLUP's total repeats what its details do not
-- expect: fan_out
select topic, sum(price) from lines join topics using (book_id) group by rollup (topic);

-- title: grouping sets that all keep the child's key
-- expect: pass
select topic, line, sum(price) from lines join topics using (book_id) group by grouping sets
  ((topic), (topic, line));

-- title: subtotals and details added together
-- expect: not_understood
select sum(x) from (select branch, sum(fee) x from loans group by cube (branch));

-- title: PIVOT without a fan-out
-- expect: pass
select * from (select member_id, branch, fee from loans) pivot (sum(fee) for branch in ('a',
  'b'));

-- title: PIVOT over a fan-out
-- expect: fan_out
select * from (select l.branch, r.desk, l.fee from loans l join renewals r on r.loan_id =
  l.loan_id) pivot (sum(fee) for desk in ('a', 'b'));

-- title: DuckDB's own PIVOT over a fan-out
-- expect: fan_out
with t as (select l.branch, r.desk, l.fee from loans l join renewals r on r.loan_id = l.loan_id)
select * from (pivot t on desk using sum(fee) group by branch);

-- title: the values of an UNPIVOT
-- expect: pass
select sum(v) from lines unpivot (v for n in (copies, price));

-- title: the other columns of an UNPIVOT
-- expect: fan_out
select sum(book_id) from lines unpivot (v for n in (copies, price));

-- title: an average of one repeated value
-- expect: pass
select sum(x) from (select loan_id, avg(fee) x from loans join renewals using (loan_id) group by 1);

-- title: a maximum of the amount that is grouped by
-- expect: distinct_repair
select sum(x) from (select max(fee) x from loans join renewals using (loan_id) group by fee);

-- title: a list of distinct amounts, summed
-- expect: distinct_repair
select list_sum(list(distinct fee)) from loans join renewals using (loan_id);

-- title: one row for each amount, by a row number
-- expect: distinct_repair
select sum(fee) from (select fee from loans join renewals using (loan_id)
  qualify row_number() over (partition by fee) = 1);

-- title: one row for each amount, by DISTINCT ON
-- expect: distinct_repair
select sum(fee) from (select distinct on (fee) fee from loans join renewals using (loan_id));
