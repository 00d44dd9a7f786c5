-- title: a parent's amount over its children
-- expect: fan_out
select sum(l.fee) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: a child's amount over its parents
-- expect: pass
select sum(r.charge) from loans l join renewals r on r.loan_id = l.loan_id join members m using
  (member_id);

-- title: two children of one parent
-- expect: fan_out
select sum(r.charge) from loans l join renewals r on r.loan_id = l.loan_id join fines f on
  f.loan_id = l.loan_id;

-- title: a comma join completed in WHERE
-- expect: pass
select sum(fee * rate) from loans l, rates x where x.day = l.lent_on and x.currency = l.currency;

-- title: part of a composite key
-- expect: fan_out
select sum(fee * rate) from loans l join rates x on x.day = l.lent_on;

-- title: a key completed by a constant
-- expect: pass
select sum(l.fee) from loans l join lines i on i.loan_id = l.loan_id where i.line = 1;

-- title: a key completed by a list of one
-- expect: pass
select sum(l.fee) from loans l join lines i on i.loan_id = l.loan_id where i.line in (1);

-- title: a key completed by a list of two
-- expect: fan_out
select sum(l.fee) from loans l join lines i on i.loan_id = l.loan_id where i.line in (1, 2);

-- title: a key completed in every arm of an OR
-- expect: pass
select sum(l.fee) from loans l join lines i on i.loan_id = l.loan_id where (i.line = 1 and
  i.copies > 1) or (i.line = 1 and i.price > 5);

-- title: an OR of two keys
-- expect: fan_out
select sum(l.fee) from loans l join members m on m.member_id = l.member_id or m.email = l.labels;

-- title: a tuple equality
-- expect: pass
select sum(fee * rate) from loans l join rates x on (x.day, x.currency) = (l.lent_on,
  l.currency);

-- title: a left join's condition does not filter its left side
-- expect: fan_out
select sum(l.fee) from lines i left join books b on b.book_id = i.book_id and i.line = 1 join
  loans l on l.loan_id = i.loan_id;

-- title: a left join's condition does hold where it matched
-- expect: pass
select sum(l.fee) from lines i left join loans l on l.loan_id = i.loan_id and i.line = 1;

-- title: a right join
-- expect: fan_out
select sum(l.fee) from renewals r right join loans l using (loan_id);

-- title: a child through a right join
-- expect: pass
select sum(r.charge) from renewals r right join loans l using (loan_id);

-- title: an anti-join by a null test
-- expect: pass
select sum(l.fee) from loans l left join renewals r on r.loan_id = l.loan_id where r.renewal_id
  is null;

-- title: an anti-join on a relation's only key
-- expect: pass
select sum(l.fee) from loans l left join fines f using (loan_id) where f.fine_id is null;

-- title: a null test on a column that may be null anyway
-- expect: fan_out
select sum(l.fee) from loans l left join renewals r on r.loan_id = l.loan_id where r.desk is
  null;

-- title: an anti-join inside CASE
-- expect: pass
select sum(case when r.loan_id is null then l.fee end) from loans l left join renewals r on
  r.loan_id = l.loan_id;

-- title: SEMI and ANTI joins
-- expect: pass
select sum(fee) from loans semi join renewals using (loan_id) anti join fines using (loan_id);

-- title: a unique column that may be null, joined by equality
-- expect: pass
select sum(l.fee) from loans l join members m on m.email = l.labels;

-- title: the same column, with nulls made to match
-- expect: fan_out
select sum(l.fee) from loans l join members m on m.email is not distinct from l.labels;

-- title: the same column, folded to lower case
-- expect: fan_out
select sum(l.fee) from loans l join members m on lower(m.email) = l.labels;

-- title: a key cast to text
-- expect: pass
select sum(l.fee) from loans l join members m on cast(m.member_id as varchar) = l.labels;

-- title: a text key cast to a number
-- expect: not_understood
select sum(l.fee) from loans l join members m on cast(m.email as int) = l.member_id;

-- title: a concatenated key
-- expect: pass
select sum(l.fee) from loans l join lines i on i.loan_id || '-' || i.line = l.labels;

-- title: three totals full-joined on their key
-- expect: pass
with a as (select day, sum(charge) x from renewals group by 1), b as (select day, sum(amount) y
  from fines group by 1), c as (select lent_on as day, sum(fee) z from loans group by 1)
select sum(x) + sum(y) + sum(z) from a full join b using (day) full join c using (day);

-- title: a full join's merged key is a key
-- expect: pass
with a as (select loan_id, sum(charge) x from renewals group by 1), b as (select loan_id,
  sum(amount) y from fines group by 1), ab as (select coalesce(a.loan_id, b.loan_id) id, x, y
  from a full join b on a.loan_id = b.loan_id)
select sum(l.fee - coalesce(x, 0) - coalesce(y, 0)) from loans l left join ab on ab.id =
  l.loan_id;

-- title: a full join with a further condition has no such key
-- expect: fan_out
with a as (select loan_id, sum(charge) x from renewals group by 1), b as (select loan_id,
  sum(amount) y from fines group by 1), ab as (select coalesce(a.loan_id, b.loan_id) id from a
  full join b on a.loan_id = b.loan_id and x > y)
select sum(l.fee) from loans l join ab on ab.id = l.loan_id;

-- title: joins in brackets
-- expect: fan_out
select sum(m.deposit) from members m join (loans l join renewals r on r.loan_id = l.loan_id) on
  l.member_id = m.member_id;

-- title: safe joins in brackets
-- expect: pass
select sum(charge) from members m left join (loans l join renewals r on r.loan_id = l.loan_id)
  on l.member_id = m.member_id;

-- title: a natural join
-- expect: fan_out
select sum(fee) from loans natural join lines;

-- title: an as-of join
-- expect: pass
select sum(fee * rate) from loans l asof join rates x on x.currency = l.currency and l.lent_on
  >= x.day;

-- title: the right side of an as-of join
-- expect: fan_out
select sum(rate) from loans l asof join rates x on x.currency = l.currency and l.lent_on >=
  x.day;

-- title: the latest rate by a correlated maximum
-- expect: pass
select sum(l.fee * x.rate) from loans l join rates x on x.currency = l.currency and x.day =
  (select max(y.day) from rates y where y.currency = l.currency and y.day <= l.lent_on);

-- title: the latest child by a date that may tie
-- expect: fan_out
select sum(l.fee) from loans l join renewals r on r.loan_id = l.loan_id where r.day = (select
  max(day) from renewals z where z.loan_id = l.loan_id);

-- title: the latest child by its key
-- expect: pass
select sum(l.fee) from loans l join renewals r on r.loan_id = l.loan_id where r.renewal_id =
  (select max(renewal_id) from renewals z where z.loan_id = r.loan_id);

-- title: the first child by a list of keys
-- expect: pass
select sum(l.fee) from loans l join renewals r on r.loan_id = l.loan_id where r.renewal_id in
  (select min(renewal_id) from renewals group by loan_id);

-- title: the first child through a join to its key
-- expect: pass
with firsts as (select loan_id, min(renewal_id) id from renewals group by 1)
select sum(l.fee) from loans l join renewals r on r.loan_id = l.loan_id join firsts f on f.id =
  r.renewal_id;

-- title: a lateral subquery of one row
-- expect: pass
select sum(fee * rate) from loans l left join lateral (select rate from rates x where x.day <=
  l.lent_on order by day desc limit 1) y on true;

-- title: a lateral row that many rows pick
-- expect: fan_out
select sum(rate) from loans l, lateral (select rate from rates x where x.day <= l.lent_on order
  by day desc limit 1) y;

-- title: a subquery's condition says nothing of the outer rows
-- expect: fan_out
select sum(l.fee), max((select count(*) from books b where i.line = 1)) from loans l join lines
  i on i.loan_id = l.loan_id;

-- title: a self-join of one CTE
-- expect: fan_out
with t as (select * from loans)
select sum(a.fee) from t a join t b on a.member_id = b.member_id;

-- title: a month joined to the month before
-- expect: pass
with t as (select date_trunc('month', lent_on) m, sum(fee) x from loans group by 1)
select sum(a.x - b.x) from t a left join t b on a.m = b.m + interval 1 month;

-- title: a year and a month joined as numbers
-- expect: pass
with t as (select year(day) y, month(day) m, avg(rate) r from rates group by 1, 2)
select sum(fee * r) from loans l join t on t.y = year(l.lent_on) and t.m = month(l.lent_on);

-- title: a month's number without its year
-- expect: fan_out
with t as (select year(day) y, month(day) m, avg(rate) r from rates group by 1, 2)
select sum(fee * r) from loans l join t on t.m = month(l.lent_on);

-- title: a rate for the first of the month
-- expect: pass
select sum(fee * rate) from loans l join rates x on x.day = date_trunc('month', l.lent_on) and
  x.currency = l.currency;

-- title: months joined by the distance between them
-- expect: pass
with t as (select date_trunc('month', lent_on) m, sum(fee) x from loans group by 1)
select sum(a.x) from t a left join t b on date_diff('month', b.m, a.m) = 1;
