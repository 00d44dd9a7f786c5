-- title: a join to a relation with no key
-- expect: no_key
select sum(deposit) from members join visits using (member_id);

-- title: that relation's own amount
-- expect: pass
select sum(minutes) from members join visits using (member_id);

-- title: that relation reduced first
-- expect: pass
select sum(deposit) from members join (select distinct member_id from visits) v using
  (member_id);

-- title: a fan-out whatever its key is
-- expect: fan_out
select sum(deposit) from members join visits using (member_id) join loans using (member_id);

-- title: its rows counted for parents
-- gold: select count(distinct member_id) from loans
-- expect: no_key
select count(*) from visits;

-- title: its rows de-duplicated
-- expect: no_key
select sum(minutes) from (select distinct * from visits);

-- title: a broken key
-- expect: broken_key
select sum(fee) from loans join badges using (member_id);

-- title: a broken key that nothing rests on
-- expect: pass
select max(fee) from loans join badges using (member_id);

-- title: a table that the project does not have
-- expect: not_understood
select sum(fee) from loans join elsewhere e on e.id = loan_id;

-- title: a column of such a table
-- expect: not_understood
with t as (select * from elsewhere)
select sum(x) from t;

-- title: a column that does not exist
-- expect: not_understood
select sum(nothing) from loans;

-- title: a positional join
-- expect: not_understood
select sum(fee) from loans positional join fines;

-- title: such a join in an unused CTE
-- expect: pass
with t as (select fee from loans positional join fines)
select sum(fee) from loans;

-- title: columns chosen by a pattern
-- expect: not_understood
select sum(columns('fee')) from loans l join renewals r on r.loan_id = l.loan_id;

-- title: a chained function call
-- expect: not_understood
select l.fee.sum() from loans l join renewals using (loan_id);
