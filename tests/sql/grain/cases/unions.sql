-- title: filters that overlap
-- expect: not_understood
select sum(fee) from (select fee from loans where branch = 'a' union all select fee from loans
  where currency = 'x');

-- title: subtotals that overlap
-- expect: not_understood
select sum(fee) from (select sum(fee) as fee from loans where branch = 'a' union all select
  sum(fee) as fee from loans where currency = 'x');

-- title: different values
-- expect: pass
select sum(fee) from (select fee from loans where branch = 'a' union all select fee from loans
  where branch in ('b', 'c'));

-- title: lists that share a value
-- expect: not_understood
select sum(fee) from (select fee from loans where branch in ('a', 'b') union all select fee from
  loans where branch in ('b', 'c'));

-- title: a value and the rest
-- expect: pass
select sum(fee) from (select fee from loans where branch = 'a' union all select fee from loans
  where branch <> 'a');

-- title: a value and a pattern it cannot be
-- expect: pass
select sum(fee) from (select fee from loans where branch like 'a%' union all select fee from loans
  where branch not like 'a%');

-- title: periods that meet
-- expect: pass
select sum(fee) from (select fee from loans where lent_on < '2024-01-01' union all select fee from
  loans where lent_on >= date '2024-01-01');

-- title: periods that share a day
-- expect: not_understood
select sum(fee) from (select fee from loans where lent_on <= '2024-01-01' union all select fee
  from loans where lent_on >= '2024-01-01');

-- title: two years
-- expect: pass
select sum(fee) from (select fee from loans where year(lent_on) = 2023 union all select fee from
  loans where year(lent_on) = 2024);

-- title: an expression and the rest
-- expect: pass
select sum(fee) from (select fee from loans where lower(branch) = 'a' union all select fee from
  loans where lower(branch) <> 'a');

-- title: with and without children
-- expect: pass
select sum(fee) from (select fee from loans where loan_id in (select loan_id from fines) union all
  select fee from loans where loan_id not in (select loan_id from fines));

-- title: overlapping branches under their own labels
-- expect: pass
select kind, sum(fee) from (select 'all' as kind, fee from loans union all select 'a', fee from
  loans where branch = 'a') group by 1;

-- title: two sides of one entry
-- expect: pass
select side, sum(amount) from (select branch as side, fee as amount from loans union all select
  currency, -fee from loans) group by 1;

-- title: two columns of one row
-- expect: pass
select sum(x) from (select copies as x from lines union all select price from lines);

-- title: keys from filters that exclude each other
-- expect: pass
select sum(charge) from renewals join (select loan_id from loans where branch = 'a' union all
  select loan_id from loans where branch = 'b') u using (loan_id);

-- title: keys from ranges that do not meet
-- expect: pass
select sum(charge) from renewals join (select loan_id from loans where fee < 9 union all select
  loan_id from loans where fee > 10) u using (loan_id);

-- title: keys from filters that overlap
-- expect: fan_out
select sum(charge) from renewals join (select loan_id from loans where branch = 'a' union all
  select loan_id from loans where currency = 'b') u using (loan_id);

-- title: keys from one number spelt twice
-- expect: fan_out
select sum(charge) from renewals join (select loan_id from loans where fee = 1 union all select
  loan_id from loans where fee = 1.0) u using (loan_id);

-- title: pointers from filters that exclude each other
-- expect: fan_out
select sum(fee) from loans join (select distinct loan_id from renewals where desk = 'a' union all
  select distinct loan_id from renewals where desk = 'b') u using (loan_id);

-- title: a deduction
-- expect: pass
select sum(fee) from (select fee from loans union all select -1 * fee from loans where branch =
  'a');

-- title: a complement in a CTE
-- expect: pass
with a as (select * from loans where branch like 'a%'), b as (select * from loans where branch not
  like 'a%') select sum(fee) from (select fee from a union all select fee from b);
