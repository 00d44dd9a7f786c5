-- title: a fee divided by a window's count of its rows
-- expect: pass
select sum(fee * 1.0 / n) from (select l.*, i.line, i.book_id, count(*) over (partition by l.loan_id) n
  from loans l join lines i on i.loan_id = l.loan_id) t;

-- title: a weight of one over the count
-- expect: pass
select sum(fee * weight) from (select fee, 1.0 / count(*) over (partition by l.loan_id) weight
  from loans l left join lines i on i.loan_id = l.loan_id) t;

-- title: shares added up in two steps
-- expect: pass
select sum(x) from (select book_id, sum(fee / nullif(n, 0)) x
  from (select l.*, i.line, i.book_id, count(*) over (partition by l.loan_id) n
  from loans l join lines i on i.loan_id = l.loan_id) t group by 1) u;

-- title: a count over several loans
-- expect: fan_out
select sum(fee / n) from (select l.*, i.line, i.book_id, count(*) over (partition by l.member_id) n
  from loans l join lines i on i.loan_id = l.loan_id) t;

-- title: a count over a part of a loan's rows
-- expect: fan_out
select sum(fee / n) from (select l.*, i.line, i.book_id, count(*) over (partition by l.loan_id, i.book_id) n
  from loans l join lines i on i.loan_id = l.loan_id) t;

-- title: a count that skips NULL
-- expect: fan_out
select sum(fee / n) from (select l.*, i.line, i.book_id, count(i.price) over (partition by l.loan_id) n
  from loans l join lines i on i.loan_id = l.loan_id) t;

-- title: a count of distinct values
-- expect: fan_out
select sum(fee / n) from (select l.*, i.line, i.book_id, count(distinct i.book_id) over (partition by l.loan_id) n
  from loans l join lines i on i.loan_id = l.loan_id) t;

-- title: shares repeated by a later join
-- expect: fan_out
select sum(fee / n) from (select l.*, i.line, i.book_id, count(*) over (partition by l.loan_id) n
  from loans l join lines i on i.loan_id = l.loan_id) t
join renewals r on r.loan_id = t.loan_id;

-- title: multiplied by the count
-- expect: fan_out
select sum(fee * n) from (select l.*, i.line, i.book_id, count(*) over (partition by l.loan_id) n
  from loans l join lines i on i.loan_id = l.loan_id) t;

-- title: a whole fee beside a share
-- expect: fan_out
select sum(fee - fee / n) from (select l.*, i.line, i.book_id, count(*) over (partition by l.loan_id) n
  from loans l join lines i on i.loan_id = l.loan_id) t;

-- title: a member's amount divided among a loan's lines
-- expect: fan_out
select sum(deposit / n) from (select l.*, i.line, i.book_id, count(*) over (partition by l.loan_id) n
  from loans l join lines i on i.loan_id = l.loan_id) t
join members m on m.member_id = t.member_id;

-- title: a fee divided by a joined count
-- expect: pass
select sum(fee / c.n::double) from loans l join lines i on i.loan_id = l.loan_id
join (select loan_id, count(*) n from lines group by 1) c on c.loan_id = l.loan_id;

-- title: both joins are outer
-- expect: pass
select sum(fee / c.n) from loans l left join lines i on i.loan_id = l.loan_id
left join (select loan_id, count(*) n from lines group by 1) c on c.loan_id = l.loan_id;

-- title: divided before the lines are joined
-- expect: pass
with shares as (select loan_id, fee / n as share from loans
  join (select loan_id, count(*) n from lines group by 1) c using (loan_id))
select sum(share) from shares join lines using (loan_id) where price > 5;

-- title: a fee divided by a correlated count
-- expect: pass
select sum(fee / (select count(*) from lines x where x.loan_id = l.loan_id))
from loans l join lines i on i.loan_id = l.loan_id;

-- title: a count of other children
-- expect: fan_out
select sum(fee / c.n) from loans l join renewals r on r.loan_id = l.loan_id
join (select loan_id, count(*) n from lines group by 1) c on c.loan_id = l.loan_id;

-- title: a count of some of the children
-- expect: fan_out
select sum(fee / c.n) from loans l join lines i on i.loan_id = l.loan_id
join (select loan_id, count(*) n from lines where price > 5 group by 1) c on c.loan_id = l.loan_id;

-- title: another parent's count
-- expect: fan_out
select sum(fee / c.n) from loans l join lines i on i.loan_id = l.loan_id
join (select loan_id, count(*) n from lines group by 1) c on c.loan_id = l.loan_id + 1;

-- title: the children are joined twice
-- expect: fan_out
select sum(fee / c.n) from loans l join lines i on i.loan_id = l.loan_id
join lines j on j.loan_id = l.loan_id
join (select loan_id, count(*) n from lines group by 1) c on c.loan_id = l.loan_id;

-- title: a loan's sum over its count
-- expect: pass
select l.loan_id, sum(fee) / count(*) from loans l join lines i on i.loan_id = l.loan_id group by 1;

-- title: a branch's sum over its count
-- expect: fan_out
select branch, sum(fee) / count(*) from loans l join lines i on i.loan_id = l.loan_id group by 1;

-- title: parents found to have one child
-- expect: pass
select sum(fee) from loans l join lines i on i.loan_id = l.loan_id
where l.loan_id in (select loan_id from lines group by 1 having count(*) = 1);

-- title: a join to the parents with one child
-- expect: pass
select sum(fee) from loans l left join lines i on i.loan_id = l.loan_id
join (select loan_id from lines group by 1 having count(*) < 2) o on o.loan_id = l.loan_id;

-- title: a joined count of one
-- expect: pass
select sum(fee) from loans l join lines i on i.loan_id = l.loan_id
left join (select loan_id, count(*) n from lines group by 1) c on c.loan_id = l.loan_id where c.n = 1;

-- title: a correlated count of one
-- expect: pass
select sum(fee) from loans l join lines i on i.loan_id = l.loan_id
where (select count(*) from lines x where x.loan_id = l.loan_id) = 1;

-- title: a window's count of one
-- expect: pass
select sum(fee) from (select l.*, i.line, i.book_id, count(*) over (partition by l.loan_id) n
  from loans l join lines i on i.loan_id = l.loan_id) t where n = 1;

-- title: parents with two children
-- expect: fan_out
select sum(fee) from loans l join lines i on i.loan_id = l.loan_id
where l.loan_id in (select loan_id from lines group by 1 having count(*) = 2);

-- title: parents without one child
-- expect: fan_out
select sum(fee) from loans l join lines i on i.loan_id = l.loan_id
where l.loan_id not in (select loan_id from lines group by 1 having count(*) = 1);

-- title: one child, or something else
-- expect: fan_out
select sum(fee) from loans l join lines i on i.loan_id = l.loan_id
where fee > 5 or l.loan_id in (select loan_id from lines group by 1 having count(*) = 1);

-- title: an outer join to the parents with one child
-- expect: fan_out
select sum(fee) from loans l join lines i on i.loan_id = l.loan_id
left join (select loan_id from lines group by 1 having count(*) = 1) o on o.loan_id = l.loan_id;

-- title: one dear child
-- expect: fan_out
select sum(fee) from loans l join lines i on i.loan_id = l.loan_id
where l.loan_id in (select loan_id from lines where price > 5 group by 1 having count(*) = 1);

-- title: one child for some book
-- expect: fan_out
select sum(fee) from loans l join lines i on i.loan_id = l.loan_id
where l.loan_id in (select loan_id from lines group by loan_id, book_id having count(*) = 1);

-- title: one child of another kind
-- expect: fan_out
select sum(fee) from loans l join lines i on i.loan_id = l.loan_id
where l.loan_id in (select loan_id from renewals group by 1 having count(*) = 1);

-- title: a count of one that only decides an outer join
-- expect: fan_out
select sum(fee) from loans l join lines i on i.loan_id = l.loan_id
left join members m on m.member_id = l.member_id
  and (select count(*) from lines x where x.loan_id = l.loan_id) = 1;

-- title: a count of one in a subquery that only some rows pass
-- expect: fan_out
select sum(fee) from loans l join lines i on i.loan_id = l.loan_id
left join (select loan_id from loans o
  where (select count(*) from lines x where x.loan_id = o.loan_id) = 1) s on s.loan_id = l.loan_id;
