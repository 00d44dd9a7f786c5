"""Random queries over random data that obeys the library's keys.

Every stored row's amount is a distinct power of 16, so each hexadecimal digit of a sum is the
number of times that the sum took one row.
"""

from itertools import pairwise

AMOUNTS = {"members": "deposit", "loans": "fee", "lines": "price", "plans": "dues"}
SCHEMA = {
    "members": "member_id int, email int, deposit hugeint, joined_on int",
    "loans": "loan_id int, member_id int, fee hugeint, lent_on int",
    "lines": "loan_id int, line int, book_id int, price hugeint",
    "plans": "member_id int, starts int, ends int, is_current boolean, dues hugeint",
}
# The columns that each relation offers as a, b and c. Days are small numbers too.
_OFFERS = {
    "members": ("member_id", "email", "joined_on"),
    "loans": ("loan_id", "member_id", "lent_on"),
    "lines": ("loan_id", "line", "book_id"),
    "plans": ("member_id", "starts", "ends"),
}
_NAMES = ("a", "b", "c")


def random_rows(random):
    """Few values, so that joins match often."""

    def some():
        return random.choice([1, 1, 2, 3, None])

    emails = random.sample([1, 2, None, None, None], 3)
    pairs = random.sample([(loan, line) for loan in (1, 2, 3) for line in (1, 2)], 4)
    periods = []
    for member in (1, 2):
        edges = [*sorted(random.sample([1, 2, 3], 2)), random.choice([4, None])]
        periods += [(member, start, end, end == edges[-1]) for start, end in pairwise(edges)]
    amounts = (16**power for power in range(15))
    return {
        "members": [(n + 1, email, next(amounts), some()) for n, email in enumerate(emails)],
        "loans": [(n, some(), next(amounts), some()) for n in (1, 2, 3, 4)],
        "lines": [(*pair, some(), next(amounts)) for pair in pairs],
        "plans": [(*period, next(amounts)) for period in periods],
    }


def random_query(random):
    """Its last column is a sum."""
    source = _relation(random, random.choice([1, 2, 2, 3]))
    keys = random.sample(_NAMES, random.choice([0, 0, 1, 2]))
    total = random.choice(
        ["sum(x)"] * 4 + ["sum(case when b = 1 then x end)", "sum(x) filter (where c is null)"]
    )
    if random.random() < 0.1:
        partition = f"partition by {', '.join(keys)}" if keys else ""
        return f"select {total} over ({partition}) from ({source}) t"
    return f"select {total} from ({source}) t" + (f" group by {', '.join(keys)}" if keys else "")


def _relation(random, depth):
    """A query with the columns a, b, c and the amount x."""
    if depth == 0:
        name = random.choice(list(_OFFERS))
        offered = ", ".join(f"{c} as {n}" for c, n in zip(_OFFERS[name], _NAMES, strict=True))
        current = " where is_current" if name == "plans" and random.random() < 0.3 else ""
        return f"select {offered}, {AMOUNTS[name]} as x from {name}{current}"
    step = random.choice([_join] * 5 + [_lateral, _reduce, _reduce, _union, _filter])
    return step(random, depth - 1)


def _join(random, depth):
    left, right = _relation(random, depth), _relation(random, random.randint(0, depth))
    kind = random.choice(["", "", "left", "left", "right", "full"])
    condition = " and ".join(_comparison(random) for _ in range(random.choice([1, 1, 2, 3])))
    if random.random() < 0.15:
        below = random.choice(["<", "<", "<="])
        condition = f"l.b = r.a and r.b <= l.c and (l.c {below} r.c or r.c is null)"
    where = f" where {_test(random, random.choice('lr'))}" if random.random() < 0.3 else ""
    joined = f"({left}) l {kind} join ({right}) r on {condition}"
    return f"select {_outputs(random)} from {joined}{where}"


def _lateral(random, depth):
    left, right = _relation(random, depth), _relation(random, 0)
    condition = f"l.{_name(random)} = r.{_name(random)}"
    condition += random.choice(["", "", f" and {_test(random, 'l')}"])
    inner = random.choice(
        [
            f"select * from ({right}) r where {condition}",
            f"select * from ({right}) r where {condition} order by r.x limit 1",
            f"select max(r.a) a, min(r.b) b, count(*) c, sum(r.x) x from ({right}) r "
            f"where {condition}",
        ]
    )
    kind = random.choice(["", "left"])
    return f"select {_outputs(random)} from ({left}) l {kind} join lateral ({inner}) r on true"


def _reduce(random, depth):
    source = _relation(random, depth)
    keys = random.sample(_NAMES, random.choice([1, 1, 2]))
    listed = ", ".join(keys)
    kept = ", ".join(name if name in keys else f"max({name}) as {name}" for name in _NAMES)
    rank = random.choice(["row_number", "row_number", "rank"])
    return random.choice(
        [
            f"select {kept}, sum(x) as x from ({source}) t group by {listed}",
            f"select {kept}, max(x) as x from ({source}) t group by {listed}",
            f"select {kept}, sum(x) as x from ({source}) t group by rollup ({listed})",
            f"select distinct * from ({source}) t",
            f"select distinct on ({listed}) * from ({source}) t",
            f"select * from ({source}) t qualify "
            f"{rank}() over (partition by {listed} order by {_name(random)}) = 1",
            f"select * from ({source}) t qualify count(*) over (partition by {listed}) = 1",
        ]
    )


def _union(random, depth):
    # Only one branch has amounts: a row that both took would be repeated, but not by a join.
    left, right = _relation(random, depth), _relation(random, 0)
    tags = random.choice([("c", "c"), ("1", "2"), ("1", "1")])
    return (
        f"select a, b, {tags[0]} as c, x from ({left}) l union {random.choice(['all', ''])} "
        f"select a, b, {tags[1]} as c, null from ({right}) r"
    )


def _filter(random, depth):
    source, other = _relation(random, depth), _relation(random, 0)
    table = random.choice(list(_OFFERS))
    column = random.choice(_OFFERS[table])
    test = random.choice(
        [
            f"l.{_name(random)} in (select {column} from {table} group by 1 having count(*) = 1)",
            f"(select count(*) from {table} r where r.{column} = l.{_name(random)}) <= 1",
            _test(random, "l"),
            f"l.{_name(random)} in (select max(r.b) from ({other}) r group by r.{_name(random)})",
            f"exists (select 1 from ({other}) r where {_comparison(random)})",
            f"l.b = (select max(r.b) from ({other}) r where r.a = l.{_name(random)})",
        ]
    )
    return f"select * from ({source}) l where {test}"


def _outputs(random):
    def output(name):
        merged = f"coalesce(l.{name}, r.{name})"
        return random.choice([f"l.{name}", f"r.{name}", merged, f"r.{_name(random)}"])

    named = ", ".join(f"{output(name)} as {name}" for name in _NAMES)
    return f"{named}, {random.choice('lr')}.x as x"


def _comparison(random):
    operator = random.choice(["="] * 6 + ["<=", "is not distinct from"])
    pair = f"l.{_name(random)} {operator} r.{_name(random)}"
    return random.choice([pair] * 3 + ["l.a = r.a", _test(random, random.choice("lr"))])


def _test(random, alias):
    column, other = (f"{alias}.{_name(random)}" for _ in range(2))
    return random.choice(
        [
            f"{column} = 1",
            f"{column} is null",
            f"{column} is not null",
            f"{column} in (1, 2)",
            f"({column} = 1 or {other} is null)",
            f"{column} = {other}",
        ]
    )


def _name(random):
    return random.choice(["a", "a", "b", "c"])
