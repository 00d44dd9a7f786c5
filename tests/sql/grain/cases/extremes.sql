-- title: no earlier child
-- expect: pass
select sum(fee) from loans l join renewals r using (loan_id) where not exists (select 1 from
  renewals e where e.loan_id = r.loan_id and e.renewal_id < r.renewal_id);

-- title: no earlier child, by a column that can tie
-- expect: fan_out
select sum(fee) from loans l join renewals r using (loan_id) where not exists (select 1 from
  renewals e where e.loan_id = r.loan_id and e.day < r.day);

-- title: no earlier child, with a tie-break that a NULL day defeats
-- expect: fan_out
select sum(fee) from loans l join renewals r using (loan_id) where not exists (select 1 from
  renewals e where e.loan_id = r.loan_id and (e.day < r.day or (e.day = r.day and e.renewal_id <
  r.renewal_id)));

-- title: no earlier child, with a tie-break
-- expect: pass
select sum(fee) from loans l join renewals r using (loan_id) where not exists (select 1 from
  renewals e where e.loan_id = r.loan_id and (e.day < r.day or (e.day = r.day and e.renewal_id <
  r.renewal_id))) and r.day is not null;

-- title: no later child, by a tuple
-- expect: pass
select sum(fee) from loans l join renewals r using (loan_id) where not exists (select 1 from
  renewals e where e.loan_id = r.loan_id and (e.day, e.renewal_id) > (r.day, r.renewal_id)) and
  r.day > '2024-01-01';

-- title: no earlier child in a finer group
-- expect: fan_out
select sum(fee) from loans l join renewals r using (loan_id) where not exists (select 1 from
  renewals e where e.loan_id = r.loan_id and e.desk = r.desk and e.renewal_id < r.renewal_id);

-- title: only some children are rivals
-- expect: fan_out
select sum(fee) from loans l join renewals r using (loan_id) where not exists (select 1 from
  renewals e where e.loan_id = r.loan_id and e.desk = 'a' and e.renewal_id < r.renewal_id);

-- title: rivals are filtered as the rows are
-- expect: pass
select sum(fee) from loans l join renewals r using (loan_id) where not exists (select 1 from
  renewals e where e.loan_id = r.loan_id and e.desk = 'a' and e.renewal_id < r.renewal_id) and
  r.desk = 'a';

-- title: rivals from another table
-- expect: fan_out
select sum(fee) from loans join rates r using (currency) where not exists (select 1 from calendar
  e where e.day < r.day);

-- title: an earlier child exists
-- expect: fan_out
select sum(fee) from loans l join renewals r using (loan_id) where exists (select 1 from renewals
  e where e.loan_id = r.loan_id and e.renewal_id < r.renewal_id);

-- title: no earlier child, or something else
-- expect: fan_out
select sum(fee) from loans l join renewals r using (loan_id) where not exists (select 1 from
  renewals e where e.loan_id = r.loan_id and e.renewal_id < r.renewal_id) or r.desk = 'a';

-- title: no earlier child, after a left join
-- expect: pass
select sum(fee) from loans l left join renewals r using (loan_id) where not exists (select 1 from
  renewals e where e.loan_id = r.loan_id and e.renewal_id < r.renewal_id);

-- title: no earlier child, in the join
-- expect: pass
select sum(fee) from loans l left join renewals r on r.loan_id = l.loan_id and not exists (select
  1 from renewals e where e.loan_id = r.loan_id and e.renewal_id < r.renewal_id);

-- title: no earlier child, by an anti-join
-- expect: pass
select sum(fee) from loans l join renewals r using (loan_id) left join renewals e on e.loan_id =
  r.loan_id and e.renewal_id < r.renewal_id where e.renewal_id is null;

-- title: a self-join that is no anti-join
-- expect: fan_out
select sum(fee) from loans l join renewals r using (loan_id) left join renewals e on e.loan_id =
  r.loan_id and e.renewal_id < r.renewal_id where e.desk is null;

-- title: the latest rate so far
-- expect: pass
select sum(fee * rate) from loans l join rates r on r.currency = l.currency where not exists
  (select 1 from rates e where e.currency = r.currency and e.day > r.day);

-- title: no day is later
-- expect: pass
select sum(on_shelf) from stock s where not exists (select 1 from stock e where e.day > s.day);

-- title: at least the last day
-- expect: pass
select sum(on_shelf) from stock where day >= (select max(day) from stock);

-- title: at least every day
-- expect: pass
select sum(on_shelf) from stock where day >= all (select day from stock);

-- title: at most the last day
-- expect: semi_additive
select sum(on_shelf) from stock where day <= (select max(day) from stock);

-- title: at least the last day of some rows
-- expect: semi_additive
select sum(on_shelf) from stock where day >= (select max(day) from stock where day <
  '2024-01-01');

-- title: groups of one row
-- expect: pass
select loan_id, sum(fee) from loans join renewals using (loan_id) group by 1 having count(*) = 1;

-- title: groups of one distinct value
-- expect: fan_out
select loan_id, sum(fee) from loans join renewals using (loan_id) group by 1 having count(distinct
  desk) = 1;

-- title: LIKE with no wildcard
-- expect: pass
select sum(cost) from books join topics using (book_id) where topic like 'art';

-- title: LIKE with a wildcard
-- expect: fan_out
select sum(cost) from books join topics using (book_id) where topic like 'a_t';

-- title: NOT LIKE with no wildcard
-- expect: fan_out
select sum(cost) from books join topics using (book_id) where topic not like 'art';

-- title: a row for each amount and member
-- expect: distinct_repair
select sum(fee) from (select fee from loans join renewals using (loan_id) qualify row_number()
  over (partition by member_id, fee) = 1);

-- title: DISTINCT ON an amount and a member
-- expect: distinct_repair
select sum(fee) from (select distinct on (member_id, fee) fee from loans join renewals using
  (loan_id));

-- title: a row for each amount and key
-- expect: pass
select sum(fee) from (select fee from loans join renewals using (loan_id) qualify row_number()
  over (partition by loan_id, fee) = 1);

-- title: a row for each amount, with no declared key
-- expect: no_key
select sum(minutes) from (select * from visits qualify row_number() over (partition by member_id,
  day, minutes) = 1);

-- title: groups named by a unique column that may be NULL
-- expect: pass
select email, sum(cost) from books join (select distinct book_id, member_id from lines join loans
  using (loan_id)) using (book_id) join members using (member_id) group by 1;

-- title: the digits of ROUND lend no grain
-- expect: fan_out
select sum(round(fee, charge)) from loans join renewals using (loan_id);

-- title: a pivot as the statement
-- expect: pass
pivot loans on branch using sum(fee) group by currency;

-- title: a pivot of repeated rows as the statement
-- expect: fan_out
with t as (select fee, desk from loans join renewals using (loan_id)) pivot t on desk using
  sum(fee);

-- title: no earlier child of the parent
-- expect: pass
select sum(fee) from loans l join renewals r using (loan_id) where not exists (select 1 from
  renewals e where e.loan_id = l.loan_id and e.renewal_id < r.renewal_id);

-- title: rivals tied to a column that the row is not tied to
-- expect: fan_out
select sum(fee) from loans l join renewals r using (loan_id) where not exists (select 1 from
  renewals e where e.loan_id = r.loan_id and e.desk = l.branch and e.renewal_id < r.renewal_id);

-- title: no earlier child, by ANTI JOIN
-- expect: pass
select sum(fee) from loans l join renewals r using (loan_id) anti join renewals e on e.loan_id =
  r.loan_id and e.renewal_id < r.renewal_id;

-- title: a row for each amount, which is then converted
-- expect: distinct_repair
select sum(coalesce(fee, 0) * 2) from (select fee from loans join renewals using (loan_id) qualify
  row_number() over (partition by fee) = 1);

-- title: a row for each amount, picked by CASE
-- expect: distinct_repair
select sum(case when k = 1 then fee end) from (select fee, row_number() over (partition by fee) k
  from loans join renewals using (loan_id));

-- title: rows numbered by amount, and all kept
-- expect: pass
select sum(fee), max(k) from (select fee, row_number() over (partition by fee) k from loans);
