-- title: an unnest
-- expect: fan_out
select sum(fee) from loans, unnest(string_split(labels, ',')) u(label) where label = 'a';

-- title: an unnest grouped by an element that may repeat
-- expect: fan_out
select label, sum(fee) from (select fee, unnest(string_split(labels, ',')) as label from loans)
  group by 1;

-- title: an unnest of distinct elements, grouped by them
-- expect: pass
select label, sum(fee) from loans, unnest(list_distinct(string_split(labels, ','))) u(label)
  group by 1;

-- title: the elements themselves
-- expect: pass
select sum(n::int), count(*) from loans, unnest(string_split(labels, ',')) u(n);

-- title: the elements of a repeated row
-- expect: fan_out
select sum(n::int) from loans l join renewals r on r.loan_id = l.loan_id,
  unnest(string_split(l.labels, ',')) u(n);

-- title: VALUES with a key
-- expect: pass
select sum(fee * k) from loans l join (values ('a', 1), ('b', 1)) v(branch, k) using (branch);

-- title: VALUES without one
-- expect: fan_out
select sum(fee * k) from loans l join (values ('a', 1), ('a', 2)) v(branch, k) using (branch);

-- title: a target repeated for each row
-- expect: fan_out
with t(branch, target) as (values ('a', 10), ('b', 20))
select sum(fee) / sum(target) from loans join t using (branch);

-- title: a lookup written as a union
-- expect: pass
with t as (select 'a' branch, 2 k union all select 'b', 3)
select sum(fee * k) from loans join t using (branch);

-- title: a series of days
-- expect: pass
select sum(fee) from generate_series(date '2025-01-01', date '2025-01-31', interval 1 day) g(d)
  left join loans on lent_on = d::date;

-- title: a series of months
-- expect: pass
with m as (select unnest(generate_series(date '2025-01-01', date '2025-12-01', interval
  '1 month'))::date as start)
select sum(fee) from m left join loans on lent_on >= start and lent_on < start + interval 1
  month;

-- title: a series without column names
-- expect: pass
select sum(fee) from range(1, 10) join loans on range = loan_id;

-- title: a cross join to a series
-- expect: fan_out
select sum(fee) from loans, generate_series(1, 3);

-- title: a running total over a calendar
-- expect: pass
select c.day, sum(fee) from calendar c join loans l on l.lent_on <= c.day group by 1;

-- title: a running total grouped too coarsely
-- expect: fan_out
select c.period, sum(fee) from calendar c join loans l on l.lent_on <= c.day group by 1;

-- title: a calendar joined by month
-- expect: fan_out
select sum(fee) from calendar c join loans l on date_trunc('month', c.day) = date_trunc('month',
  l.lent_on);

-- title: dues at each month's end
-- expect: pass
with m as (select d + interval 1 month - interval 1 day as last from generate_series(date
  '2025-01-01', date '2025-12-01', interval 1 month) g(d))
select last, sum(dues) from m join plans on starts <= last and (ends is null or ends > last)
  group by 1;

-- title: a recursive series
-- expect: pass
with recursive m(d) as (select date '2025-01-01' union all select d + interval 1 month from m
  where d < '2025-12-01')
select d, sum(fee) from m join loans on lent_on <= d group by 1;

-- title: a tree walked from its roots
-- expect: pass
with recursive tree as (select account_id, account_id as root, budget from accounts where
  parent_id is null union all select a.account_id, t.root, a.budget from accounts a join tree t
  on a.parent_id = t.account_id)
select sum(amount) from entries join tree using (account_id);

-- title: a tree walked from one node
-- expect: pass
with recursive tree as (select account_id, account_id as root, budget from accounts where
  account_id = 4 union all select a.account_id, t.root, a.budget from accounts a join tree t on
  a.parent_id = t.account_id)
select sum(amount) from entries join tree using (account_id);

-- title: a tree's own amounts
-- expect: pass
with recursive tree as (select account_id, account_id as root, budget from accounts where
  parent_id is null union all select a.account_id, t.root, a.budget from accounts a join tree t
  on a.parent_id = t.account_id)
select sum(budget) from tree;

-- title: every subtree, each in its group
-- expect: pass
with recursive tree as (select account_id, account_id as root, budget from accounts  union all
  select a.account_id, t.root, a.budget from accounts a join tree t on a.parent_id =
  t.account_id)
select root, sum(amount) from entries join tree using (account_id) group by 1;

-- title: every subtree, all together
-- expect: not_understood
with recursive tree as (select account_id, account_id as root, budget from accounts  union all
  select a.account_id, t.root, a.budget from accounts a join tree t on a.parent_id =
  t.account_id)
select sum(amount) from entries join tree using (account_id);

-- title: a tree used as a filter
-- expect: pass
with recursive tree as (select account_id, account_id as root, budget from accounts  union all
  select a.account_id, t.root, a.budget from accounts a join tree t on a.parent_id =
  t.account_id)
select sum(amount) from entries where account_id in (select account_id from tree);

-- title: a tree walked upwards
-- expect: pass
with recursive up as (select account_id leaf, account_id node, parent_id from accounts union all
  select leaf, a.account_id, a.parent_id from up join accounts a on a.account_id = up.parent_id)
select node, sum(amount) from entries e join up on leaf = e.account_id group by 1;
