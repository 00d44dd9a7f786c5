-- title: no condition on time
-- expect: fan_out
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id;

-- title: a half-open period
-- expect: pass
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id and l.lent_on >=
  p.starts and (l.lent_on < p.ends or p.ends is null);

-- title: a period that is open at its start
-- expect: pass
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id and l.lent_on >
  p.starts and l.lent_on <= coalesce(p.ends, current_date);

-- title: a closed period
-- expect: fan_out
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id and l.lent_on between
  p.starts and coalesce(p.ends, '9999-12-31');

-- title: a closed period with an open end
-- expect: fan_out
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id and l.lent_on >=
  p.starts and (p.ends is null or l.lent_on <= p.ends);

-- title: a closed period that ends a day early
-- expect: pass
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id and l.lent_on between
  p.starts and coalesce(p.ends - interval 1 day, '9999-12-31');

-- title: an end alone
-- expect: fan_out
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id and (p.ends is null or
  l.lent_on < p.ends);

-- title: a fixed day, spelt in two ways
-- expect: pass
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id where p.starts <= date
  '2025-06-30' and (p.ends > '2025-06-30' or p.ends is null);

-- title: the end of a fixed day
-- expect: pass
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id where p.starts <
  '2025-07-01' and coalesce(p.ends, '9999-01-01') > '2025-06-30';

-- title: any overlap with a month
-- expect: fan_out
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id where p.starts <=
  '2025-06-30' and (p.ends is null or p.ends > '2025-06-01');

-- title: bounds on two different days
-- expect: fan_out
select sum(r.charge) from loans l join renewals r on r.loan_id = l.loan_id join plans p on
  p.member_id = l.member_id and p.starts <= r.day and l.lent_on < p.ends;

-- title: a period without its entity
-- expect: fan_out
select sum(l.fee) from loans l join plans p on l.lent_on >= p.starts and l.lent_on < p.ends;

-- title: a timestamp cast to a day, in a left join
-- expect: pass
select sum(l.fee) from loans l left join plans p on p.member_id = l.member_id and
  l.lent_at::date >= p.starts::date and (l.lent_at::date < p.ends::date or p.ends is null);

-- title: the history on the left
-- expect: pass
select p.plan, sum(l.fee) from plans p left join loans l on p.member_id = l.member_id and
  l.lent_on >= p.starts and (l.lent_on < p.ends or p.ends is null) group by 1;

-- title: bounds split over ON and WHERE
-- expect: pass
select sum(l.fee) from loans l left join plans p on p.member_id = l.member_id and l.lent_on >=
  p.starts where p.ends is null or l.lent_on < p.ends;

-- title: a negated end
-- expect: pass
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id and p.starts <=
  l.lent_on and not (p.ends is not null and p.ends <= l.lent_on);

-- title: an open end filled in by CASE
-- expect: pass
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id and p.starts <=
  l.lent_on and l.lent_on < case when p.ends is null then date '9999-12-31' else p.ends end;

-- title: the history's own amount
-- expect: fan_out
select sum(p.dues) from loans l join plans p on p.member_id = l.member_id and p.is_current;

-- title: the open period
-- expect: pass
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id where p.ends is null;

-- title: the current flag
-- expect: pass
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id where p.is_current is
  true;

-- title: the current flag as a number
-- expect: pass
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id where p.is_current = 1;

-- title: the current flag after a left join
-- expect: pass
select sum(l.fee) from loans l left join plans p using (member_id) where coalesce(p.is_current,
  false);

-- title: the current row, or none
-- expect: pass
select sum(l.fee) from loans l left join plans p using (member_id) where p.is_current or
  p.member_id is null;

-- title: rows that are not current
-- expect: fan_out
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id where not p.is_current;

-- title: periods made with LEAD
-- expect: pass
with x as (select *, lead(day) over (partition by currency order by day) next from rates)
select sum(fee * rate) from loans l join x on x.currency = l.currency and l.lent_on >= x.day and
  (l.lent_on < x.next or x.next is null);

-- title: a narrower condition than the key's
-- expect: pass
select sum(l.fee) from loans l join cards c on c.member_id = l.member_id and c.state = 'live';

-- title: a wider condition than the key's
-- expect: fan_out
select sum(l.fee) from loans l join cards c on c.member_id = l.member_id and c.state in ('live',
  'lost');

-- title: both parts of a key's condition
-- expect: pass
select sum(l.fee) from loans l join cards c on c.member_id = l.member_id and c.is_main = true
  where c.lost_on is null;

-- title: one part of a key's condition
-- expect: fan_out
select sum(l.fee) from loans l join cards c on c.member_id = l.member_id and c.is_main;

-- title: a key's condition word for word
-- expect: pass
select sum(l.fee) from loans l join cards c on c.member_id = l.member_id where (c.pin > 100);

-- title: another bound than the key's
-- expect: fan_out
select sum(l.fee) from loans l join cards c on c.member_id = l.member_id where c.pin > 10;

-- title: an instant for the start and its day for the end
-- expect: pass
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id
  and l.lent_at >= p.starts and (p.ends is null or l.lent_at::date < p.ends);

-- title: the start repeated in each arm of an OR
-- expect: pass
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id
  and (l.lent_on >= p.starts and l.lent_on < p.ends or l.lent_on >= p.starts and p.ends is null);

-- title: an OR that lacks its brackets
-- expect: fan_out
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id
  and l.lent_on >= p.starts and l.lent_on < p.ends or p.ends is null;

-- title: an open end taken as true
-- expect: pass
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id
  and l.lent_on >= p.starts and coalesce(l.lent_on < p.ends, true);

-- title: a day read twice from a subquery
-- expect: pass
select sum(l.fee) from loans l join plans p on p.member_id = l.member_id
  and p.starts <= (select max(day) from fines) and p.ends > (select max(day) from fines);
