-- title: a product has the child's grain
-- expect: pass
select sum(i.copies * b.cost) from lines i join books b using (book_id);

-- title: a margin
-- expect: pass
select sum(i.copies * (i.price - b.cost)) from lines i join books b using (book_id);

-- title: a discount
-- expect: pass
select sum(b.cost * (1 - i.price / 100.0)) from lines i join books b using (book_id);

-- title: a difference is judged term by term
-- expect: fan_out
select sum(l.fee - r.charge) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: a difference inside a product
-- expect: fan_out
select sum((l.fee - coalesce(r.charge, 0)) * x.rate) from loans l left join renewals r on
  r.loan_id = l.loan_id join rates x on x.day = l.lent_on and x.currency = l.currency;

-- title: a difference under GREATEST and ROUND
-- expect: fan_out
select sum(round(greatest(l.fee - r.charge, 0), 0)) from loans l join renewals r on r.loan_id =
  l.loan_id;

-- title: CASE on a child's column
-- expect: fan_out
select sum(case when r.desk = 'web' then l.fee else 0 end) from loans l join renewals r on
  r.loan_id = l.loan_id;

-- title: CASE that completes the key
-- expect: pass
select sum(case when i.line = 1 then l.fee else 0 end + i.price) from loans l join lines i on
  i.loan_id = l.loan_id;

-- title: a simple CASE that completes the key
-- expect: pass
select sum(case i.line when 1 then l.fee end) from loans l join lines i on i.loan_id = l.loan_id;

-- title: FILTER that completes the key
-- expect: pass
select sum(l.fee) filter (where i.line = 1) from loans l join lines i on i.loan_id = l.loan_id;

-- title: a flag lends no grain
-- expect: fan_out
with t as (select l.fee, case when r.desk = 'web' then 1 else 0 end web from loans l join
  renewals r on r.loan_id = l.loan_id)
select sum(fee * web) from t;

-- title: a condition cast to a number lends no grain
-- expect: fan_out
select sum(l.fee * (r.desk = 'web')::int) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: a fallback to the parent's amount
-- expect: fan_out
select sum(coalesce(r.charge, l.fee)) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: days between a parent and a child
-- expect: pass
select avg(r.day - l.lent_on), avg(date_diff('day', l.lent_on, r.day)), avg(epoch(r.day) -
  epoch(l.lent_at)) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: a weighted average
-- expect: pass
select sum(b.cost * i.copies) / sum(i.copies), weighted_avg(b.cost, i.copies) from lines i join
  books b using (book_id);

-- title: a share of a one-row total
-- expect: pass
with t as (select sum(fee) total from loans)
select branch, sum(fee / total), sum(fee) / max(total) from loans cross join t group by 1;

-- title: a total that is grouped by
-- expect: pass
with t as (select sum(fee) total from loans)
select branch, sum(fee) / total from loans, t group by branch, total;

-- title: a one-row total that is summed
-- expect: fan_out
with t as (select sum(fee) total from loans)
select sum(fee) / sum(total) from loans, t;

-- title: a variance about a joined mean
-- expect: pass
with t as (select avg(fee) mean from loans)
select avg(power(fee - mean, 2)) from loans, t;

-- title: parameters in a CTE
-- expect: pass
with p as (select 5 as floor, date '2025-01-01' as since)
select sum(fee - floor) from loans, p where lent_on >= since;

-- title: aggregates that ignore repeats
-- expect: pass
select min(l.fee), max(l.fee), count(distinct l.loan_id), bool_or(l.fee > 1), arg_max(l.fee,
  r.day), string_agg(distinct l.branch, ','), approx_count_distinct(l.member_id) from loans l
  join renewals r on r.loan_id = l.loan_id;

-- title: a percentile
-- expect: fan_out
select percentile_cont(0.5) within group (order by l.fee) from loans l join renewals r on
  r.loan_id = l.loan_id;

-- title: a standard deviation
-- expect: fan_out
select stddev(l.fee) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: an aggregate under another name
-- expect: fan_out
select mean(l.fee) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: a list
-- expect: fan_out
select string_agg(l.branch, ',' order by r.day) from loans l join renewals r on r.loan_id =
  l.loan_id;

-- title: a function that may be an aggregate
-- expect: not_understood
select our_total(l.fee) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: an unknown function inside an aggregate
-- expect: pass
select sum(our_rounding(r.charge)) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: an aggregate in HAVING
-- expect: fan_out
select l.branch from loans l join renewals r on r.loan_id = l.loan_id group by 1 having
  sum(l.fee) > 10;

-- title: an aggregate in ORDER BY
-- expect: fan_out
select l.branch from loans l join renewals r on r.loan_id = l.loan_id group by 1 order by
  sum(l.fee) desc limit 1;

-- title: an aggregate in WHERE
-- expect: fan_out
select count(*) from loans where fee > (select avg(l.fee) from loans l join renewals r on
  r.loan_id = l.loan_id);

-- title: an aggregate that ranks rows
-- expect: fan_out
with t as (select l.branch, rank() over (order by sum(l.fee) desc) n from loans l join renewals
  r on r.loan_id = l.loan_id group by 1)
select branch from t where n = 1;

-- title: an aggregate that is never read
-- expect: pass
with t as (select l.branch, sum(l.fee) a, sum(r.charge) b from loans l join renewals r on
  r.loan_id = l.loan_id group by 1 order by a)
select b from t;

-- title: no aggregate
-- expect: pass
select l.fee, r.charge from loans l join renewals r on r.loan_id = l.loan_id;

-- title: a looked-up parent's amount
-- expect: fan_out
select sum((select deposit from members m where m.member_id = l.member_id)) from loans l;

-- title: an average of correlated counts
-- expect: pass
select avg((select count(*) from lines i where i.loan_id = l.loan_id)) from loans l;

-- title: ELSE that completes the key
-- expect: pass
select sum(case when i.line <> 1 then 0 else l.fee end) from loans l join lines i using (loan_id);

-- title: ELSE that is also taken for NULL
-- expect: fan_out
select sum(case when r.renewal_id <> 1 then 0 when not p.is_current then 0 else l.fee end)
from loans l join plans p using (member_id) left join renewals r on r.renewal_id = l.loan_id;

-- title: a sign lends no grain
-- expect: fan_out
select sum(fee * sign(copies)) from loans join lines using (loan_id);
