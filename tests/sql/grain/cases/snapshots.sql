-- title: every snapshot
-- expect: semi_additive
select sum(on_shelf) from stock;

-- title: a month of snapshots, valued
-- expect: semi_additive
select sum(on_shelf * cost) from stock join books using (book_id) where day between '2025-01-01'
  and '2025-01-31';

-- title: each month's snapshots
-- expect: semi_additive
select date_trunc('month', day), sum(on_shelf) from stock group by 1;

-- title: one book's snapshots
-- expect: semi_additive
select book_id, branch, sum(on_shelf) from stock group by all;

-- title: two snapshots
-- expect: semi_additive
select sum(on_shelf) from stock where day in ('2025-01-31', '2025-02-28');

-- title: each day
-- expect: pass
select day, sum(on_shelf) from stock group by 1;

-- title: a range of one day
-- expect: pass
select sum(on_shelf) from stock where day >= '2025-01-31' and day < '2025-02-01';

-- title: the last day, through IN
-- expect: pass
select sum(on_shelf) from stock where day in (select max(day) from stock);

-- title: the last day, through a window
-- expect: pass
select sum(on_shelf) from (select * from stock qualify day = max(day) over ());

-- title: the last day, through a rank
-- expect: pass
select sum(on_shelf) from (select *, dense_rank() over (order by day desc) n from stock) where n
  = 1;

-- title: each month's last day, through a join
-- expect: pass
with e as (select max(day) last from stock group by strftime(day, '%Y-%m'))
select strftime(day, '%Y-%m'), sum(on_shelf) from stock join e on day = last group by 1;

-- title: each month's last day, through IN
-- expect: pass
select date_trunc('month', day), sum(on_shelf) from stock where day in (select max(day) from
  stock group by date_trunc('month', day)) group by 1;

-- title: each month's last day, through a correlated subquery
-- expect: pass
select year(day), month(day), sum(on_shelf) from stock s where day = (select max(day) from stock
  t where date_trunc('month', t.day) = date_trunc('month', s.day)) group by 1, 2;

-- title: each month's last day, through a left join
-- expect: pass
with e as (select date_trunc('month', day) m, max(day) last from stock group by 1)
select m, sum(on_shelf) from e left join stock s on s.day = e.last group by 1;

-- title: each month's last calendar day
-- expect: pass
select month(day), sum(on_shelf) from stock where day = last_day(day) and year(day) = 2025 group
  by 1;

-- title: each period's last day
-- expect: pass
with e as (select period, max(day) last from calendar group by 1)
select period, sum(on_shelf) from stock join e on day = last group by 1;

-- title: months' last days added up
-- expect: semi_additive
select sum(on_shelf) from stock where day = last_day(day);

-- title: each holder's last snapshot
-- expect: pass
select sum(on_shelf) from (select * from stock qualify row_number() over (partition by book_id,
  branch order by day desc) = 1);

-- title: each holder's last snapshot, through ARG_MAX
-- expect: pass
select sum(x) from (select arg_max(on_shelf, day) x from stock group by book_id, branch);

-- title: each holder's last snapshot of every month
-- expect: semi_additive
select sum(x) from (select arg_max(on_shelf, day) x from stock group by book_id, branch,
  date_trunc('month', day));

-- title: an average of daily totals
-- expect: pass
select avg(x) from (select day, sum(on_shelf) x from stock group by 1);

-- title: a sum over the number of days
-- expect: pass
select sum(on_shelf) * 1.0 / nullif(count(distinct day), 0) from stock;

-- title: a sum over the number of books
-- expect: semi_additive
select sum(on_shelf) / count(distinct book_id) from stock;

-- title: a change between two days
-- expect: pass
select sum(case when day = '2025-02-28' then on_shelf when day = '2025-01-31' then -on_shelf
  end) from stock;

-- title: daily changes added up
-- expect: pass
select sum(d) from (select on_shelf - lag(on_shelf) over (partition by book_id, branch order by
  day) d from stock);

-- title: a running total of daily totals
-- expect: semi_additive
select sum(sum(on_shelf)) over (order by day) from stock group by day;

-- title: snapshots without a key
-- expect: semi_additive
select sum(balance) from wallets;

-- title: each grouping's own last snapshot
-- expect: pass
select sum(balance) from wallets w join (select member_id, max(taken_at) last from wallets group
  by 1) e on e.member_id = w.member_id and e.last = w.taken_at;

-- title: a day in another time zone
-- expect: pass
select sum(balance) from wallets where date_trunc('day', timezone('Asia/Tokyo', timezone('UTC',
  taken_at))) = '2025-01-31';

-- title: a month's last day in another time zone
-- expect: pass
with w as (select date_trunc('day', taken_at at time zone 'UTC' at time zone 'Asia/Tokyo') d,
  date_trunc('month', taken_at at time zone 'UTC' at time zone 'Asia/Tokyo') m, balance from
  wallets)
select w.m, sum(balance) from w join (select m, max(d) last from w group by 1) e on w.d = e.last
  group by 1;

-- title: listed days, each in its own month
-- expect: pass
select date_trunc('month', day), sum(on_shelf) from stock
where day in ('2025-01-31', '2025-02-28') group by 1;

-- title: listed days that share a month
-- expect: semi_additive
select date_trunc('month', day), sum(on_shelf) from stock
where day in ('2025-01-30', '2025-01-31') group by 1;

-- title: snapshots stacked by a union
-- expect: not_understood
select sum(on_shelf) from (select on_shelf from stock where day = '2025-01-31'
  union all select on_shelf from stock where day = '2025-02-28');

-- title: stacked snapshots, each under its label
-- expect: pass
select label, sum(on_shelf) from (select 'start' as label, on_shelf from stock where day = '2025-01-31'
  union all select 'end', on_shelf from stock where day = '2025-02-28') group by 1;

-- title: each day as its own last day
-- expect: pass
select s.day, sum(on_shelf) from stock s
join (select day, max(day) last from stock group by 1) e on s.day = e.last group by 1;
