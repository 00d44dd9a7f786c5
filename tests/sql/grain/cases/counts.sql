-- title: children for parents
-- gold: select count(*) from loans
-- expect: count_grain
select count(*) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: children alone, for parents
-- gold: select count(*) from loans
-- expect: count_grain
select count(1) from renewals;

-- title: children that point at the parent by name only
-- gold: select count(*) from loans
-- expect: count_grain
select count(*) from fines;

-- title: a child's pointer to the parent
-- gold: select count(*) from loans
-- expect: count_grain
select count(loan_id) from renewals;

-- title: the parent's key
-- gold: select count(*) from loans
-- expect: fan_out
select count(l.loan_id) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: the parent's key through USING
-- gold: select count(*) from loans
-- expect: fan_out
select count(loan_id) from loans left join renewals using (loan_id);

-- title: a conditional count
-- gold: select count(*) from loans
-- expect: count_grain
select sum(case when r.desk = 'web' then 1 else 0 end) from loans l join renewals r on r.loan_id
  = l.loan_id;

-- title: COUNT_IF
-- gold: select count(*) from loans
-- expect: count_grain
select count_if(r.desk = 'web') from loans l join renewals r on r.loan_id = l.loan_id;

-- title: a conditional count that completes the key
-- gold: select count(*) from loans
-- expect: pass
select count(*) filter (where i.line = 1) from loans l join lines i on i.loan_id = l.loan_id;

-- title: a window count
-- gold: select count(*) from loans
-- expect: count_grain
select count(*) over () from loans l join renewals r on r.loan_id = l.loan_id limit 1;

-- title: parents through many-to-one joins
-- gold: select count(*) from loans
-- expect: pass
select city, count(*) from loans left join members using (member_id) group by 1;

-- title: distinct pointers
-- gold: select count(*) from loans
-- expect: pass
select count(*) from (select distinct loan_id from renewals);

-- title: distinct pointers with another column
-- gold: select count(*) from loans
-- expect: count_grain
select count(*) from (select distinct loan_id, desk from renewals);

-- title: one row for each parent, by a row number
-- gold: select count(*) from loans
-- expect: pass
select count(*) from (select * from renewals qualify row_number() over (partition by loan_id) =
  1);

-- title: a union of pointers
-- gold: select count(*) from loans
-- expect: count_grain
select count(*) from (select loan_id from renewals union all select loan_id from fines);

-- title: a union of pointers without repeats
-- gold: select count(*) from loans
-- expect: pass
select count(*) from (select loan_id from renewals union select loan_id from fines);

-- title: flags of parents added up
-- gold: select count(*) from loans
-- expect: pass
select sum(web) from (select max(case when desk = 'web' then 1 else 0 end) web from renewals
  group by loan_id);

-- title: counts for each desk added up
-- gold: select count(*) from loans
-- expect: count_grain
select sum(n) from (select desk, count(*) n from (select distinct loan_id, desk from renewals)
  group by 1);

-- title: counts for each branch added up
-- gold: select count(*) from loans
-- expect: pass
select sum(n) from (select branch, count(*) n from loans group by 1);

-- title: coarser rows are the wrong table, not the wrong grain
-- gold: select count(*) from loans
-- expect: pass
select count(*) from members;

-- title: a self-join
-- gold: select count(*) from loans
-- expect: count_grain
select count(*) from loans a join loans b on a.member_id = b.member_id and a.lent_on > b.lent_on;

-- title: the rows that gold counts
-- gold: select sum(one) from (select 1 one from renewals)
-- expect: pass
select count(*) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: rows for distinct values
-- gold: select count(distinct member_id) from loans
-- expect: count_grain
select count(*) from loans;

-- title: the parents of those values
-- gold: select count(distinct member_id) from loans
-- expect: pass
select count(*) from members m where exists (select 1 from loans l where l.member_id =
  m.member_id);

-- title: a history's rows for its entities
-- gold: select count(distinct member_id) from loans
-- expect: count_grain
select count(*) from plans where plan = 'gold';

-- title: a history's current rows for its entities
-- gold: select count(distinct member_id) from loans
-- expect: pass
select count(*) from plans where is_current;

-- title: a count that only picks rows
-- gold: select count(distinct member_id) from loans
-- expect: pass
select count(*) from (select member_id from loans group by 1 having count(*) > 1);

-- title: a count that only picks rows, in a flag
-- gold: select count(distinct member_id) from loans
-- expect: pass
select sum(case when n > 1 then 1 else 0 end) from (select count(*) n from loans group by
  member_id);

-- title: a count that picks by finer rows than gold's
-- gold: select count(*) from (select member_id from loans group by 1 having count(*) > 1)
-- expect: count_grain
select count(*) from (select member_id from loans l join renewals r on r.loan_id = l.loan_id
  group by 1 having count(*) > 1);

-- title: a count that only tests for rows
-- expect: pass
select l.branch from loans l join renewals r on r.loan_id = l.loan_id group by 1 having
  count(l.loan_id) > 0;

-- title: an extra column of finer rows
-- gold: select count(distinct member_id) from loans
-- expect: count_grain
select count(distinct member_id), count(*) as loans from loans;

-- title: a ratio of finer rows beside the right count
-- gold: select count(distinct member_id) from loans
-- expect: count_grain
select count(distinct member_id), sum(fee) / count(*) from loans;

-- title: both counts of a ratio
-- gold: select count(loan_id) / count(distinct member_id) from loans
-- expect: pass
select count(*) / count(distinct member_id) from loans;

-- title: the divisor of an average
-- gold: select avg(x) from (select sum(price) x from lines group by loan_id)
-- expect: count_grain
select sum(price) / count(*) from lines;

-- title: the pairs that gold counts
-- gold: select count(*) from (select distinct member_id, date_trunc('month', lent_on) from loans)
-- expect: pass
select count(*) from (select 1 from loans group by member_id, date_trunc('month', lent_on));

-- title: rows finer than the pairs that gold counts
-- gold: select count(distinct (member_id, branch)) from loans
-- expect: count_grain
select count(*) from loans;

-- title: children, with no gold
-- expect: pass
select count(*) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: pairs of children, with no gold
-- expect: fan_out
select count(*) from loans l join renewals r on r.loan_id = l.loan_id join fines f on f.loan_id
  = l.loan_id;

-- title: rows for values that gold counts under a CASE
-- gold: select count(distinct case when fee > 0 then member_id end) from loans
-- expect: count_grain
select count(*) from loans where fee > 0;

-- title: arithmetic on a count is no test for rows
-- expect: fan_out
with t as (select l.branch, count(l.loan_id) - 5 as spare from loans l join renewals r using (loan_id)
  group by 1)
select branch from t where spare > 0;

-- title: grandchildren for grandparents
-- gold: select count(*) from members
-- expect: count_grain
select count(*) from lines;

-- title: the greatest row number of children, for parents
-- gold: select count(*) from loans
-- expect: count_grain
select max(n) from (select row_number() over () as n from loans l join renewals r on r.loan_id = l.loan_id);

-- title: the greatest row number of the parents themselves
-- gold: select count(*) from loans
-- expect: pass
select max(n) from (select row_number() over (order by loan_id) as n from loans);

-- title: a row number that only picks rows, beside a max
-- gold: select count(*) from loans
-- expect: pass
select count(*), max(case when n = 1 then loan_id end) from (
  select l.loan_id, row_number() over (partition by l.loan_id) as n
  from loans l join renewals r on r.loan_id = l.loan_id
) where n = 1;

-- title: distinct counts added across groups
-- gold: select count(distinct member_id) from loans
-- expect: distinct_summed
select sum(n) from (select branch, count(distinct member_id) n from loans group by 1);

-- title: distinct counts added across days
-- gold: select count(distinct member_id) from loans
-- expect: distinct_summed
with d as (select lent_on, count(distinct member_id) n from loans group by 1)
select coalesce(sum(n), 0) from d;

-- title: distinct counts of groups that cannot overlap
-- gold: select count(distinct member_id) from loans
-- expect: pass
select sum(n) from (select city, count(distinct l.member_id) n
  from loans l join members m on m.member_id = l.member_id group by 1);

-- title: the distinct count of one group
-- gold: select count(distinct member_id) from loans
-- expect: pass
select sum(case when branch = 'a' then n end)
from (select branch, count(distinct member_id) n from loans group by 1);

-- title: distinct counts of a key
-- gold: select count(*) from loans
-- expect: pass
select sum(n) from (select branch, count(distinct loan_id) n from loans group by 1);

-- title: distinct counts that gold averages
-- gold: select avg(n) from (select branch, count(distinct member_id) n from loans group by 1)
-- expect: pass
select sum(n) / count(*) from (select branch, count(distinct member_id) n from loans group by 1);

-- title: distinct counts where gold counts pairs
-- gold: select count(*) from (select distinct branch, member_id from loans)
-- expect: pass
select sum(n) from (select branch, count(distinct member_id) n from loans group by 1);

-- title: a share of distinct counts
-- gold: select count(distinct member_id) from loans
-- expect: pass
select branch, count(distinct member_id) / sum(count(distinct member_id)) over ()
from loans group by 1;
