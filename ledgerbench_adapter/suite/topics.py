"""Everything that can be asked about a metric, and what each question on it must fix or add."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial, reduce
from itertools import count, takewhile

from sqlglot import exp

from ledgerbench_adapter.english.nouns import head, noun_of, plural
from ledgerbench_adapter.english.periods import offset
from ledgerbench_adapter.english.words import stems, words
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.mistakes.kind import Form, PeriodKind
from ledgerbench_adapter.project.dimensions import (
    family_of,
    filter_dimensions,
    measured_inputs,
    measures_of,
    reachable_dimensions,
    relation_of,
    time_dimension_of,
)
from ledgerbench_adapter.project.expressions import (
    quoted_column,
    shared_expression,
    uncast,
    value_columns_in,
)
from ledgerbench_adapter.project.metrics import NO_EXCLUSIONS, STORED_UNITS, Measure, Metric
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.project.roles import (
    CURRENCY_COLUMN,
    TRUTHS,
    before_conversion,
    is_about_currency,
)
from ledgerbench_adapter.project.tables import date_name, is_summary
from ledgerbench_adapter.suite.choice import draw, pick, ranked
from ledgerbench_adapter.suite.periods import (
    ALL_TIME,
    NamedPeriod,
    Span,
    choose_period,
    closed_periods,
    relative_period,
)
from ledgerbench_adapter.suite.profile import Profiler, Value
from ledgerbench_adapter.suite.slices import Axis, affirmed, axes_of, free_axes, sayable
from ledgerbench_adapter.suite.subjects import COUNTING, Subject, phrases_of, subject_of
from ledgerbench_adapter.suite.wording import BETWEEN_CLAUSES, BY_MONTH, Ask, Split
from ledgerbench_adapter.warehouse.overlap import ahead

# Repeated forms are asked more often.
FORMS: tuple[Form, ...] = (
    *("whole", "slice") * 3,
    *("grouped", "top", "growth", "monthly") * 2,
    "share",
)
# Each gets a slot of its own: where it fails to be sound, a plainer question would take its place.
SHAPES: tuple[Form, ...] = ("top", "share")
_MOST_GROUPS = 12
_LONGEST_NOUN = 3
_FREE_ATTEMPTS = 4
_ON_THE_YEAR_BEFORE = 0.35
# Flags that mark rows to be left out: nobody asks for the revenue of test accounts.
_HOUSEKEEPING = ("test", "delet", "internal", "staff", "demo", "dummy", "current", "duplicate")

_IN_OWN_CURRENCY = re.compile(r"(own|local|original|transaction|\w's) currency", re.IGNORECASE)
EXCHANGE_RATE = re.compile(r"(^|_)(rate|fx)(_|$)")
_ADDS_UP = ("sum", "average", "median", "percentile", "min", "max")

_GOING_BY = re.compile(r"^going by .*?( and |, |$)|(,| and) going by .*?(?= and |, |$)")
_LIFETIME = frozenset(words("lifetime ltv clv"))
# Neither the 0 of `nullif(x, 0)` nor the months of a year change a unit.
_HARMLESS_DIVISORS = {"0", "12"}


class Topic:
    """One metric, or several that one question could mean. It queries only when first asked.

    Raises `InputError`, when asked, where no sound question can be put.
    """

    def __init__(self, project: Project, profiler: Profiler, *metrics: Metric) -> None:
        self.project = project
        self.metrics = metrics
        self._profiler = profiler

    @cached_property
    def subject(self) -> Subject:
        metric = self.metrics[0]
        subject = subject_of(self.project, metric)
        if metric.origin == "inferred" or not _cohort_date(self.project, metric):
            return subject
        relation = relation_of(self.project, measures_of(self.project, metric)[0])
        kinds = tuple(kind for kind in subject.period_kinds if kind != "days")
        cohort = plural(noun_of(relation.name)) if relation else ""
        return replace(subject, period_kinds=kinds, cohort=cohort)

    @cached_property
    def required_axes(self) -> list[Axis]:
        names = dict.fromkeys(
            name
            for metric in self.metrics
            for name in required_dimensions(self.project, metric, self._profiler)
        )
        if missing := [name for name in names if name not in self._axes]:
            raise InputError(f"every question must fix {missing[0]}, which it cannot be sliced by.")
        return [self._axes[name] for name in names]

    @cached_property
    def free_axes(self) -> list[Axis]:
        fixed = [axis.name for axis in self.required_axes]
        axes = free_axes(self.project, self.metrics, self._axes, fixed)
        return [axis for axis in axes if self._suits(axis)]

    def asks(
        self,
        salt: str,
        forms: Sequence[Form] = FORMS,
        kinds: Sequence[PeriodKind] | None = None,
        axes: Sequence[Axis] | None = None,
    ) -> Iterator[Ask]:
        """Questions to try in turn, without end. There are none if no period suits."""
        kinds = self.subject.period_kinds if kinds is None else kinds
        ahead(self._profile())
        for attempt in count():
            own_salt = f"{salt} {attempt}"
            _, form = pick(enumerate(forms), f"{own_salt} form")
            # Narrow questions fail most often, so later attempts include plain ones.
            form = forms[0] if attempt >= _FREE_ATTEMPTS and attempt % 2 == 0 else form
            longer = [kind for kind in kinds if kind.endswith(("quarter", "year"))]
            choices = (longer, kinds) if form == "monthly" else (kinds,)
            found = filter(None, (self._period(each, own_salt) for each in choices))
            period = ALL_TIME if self.is_timeless else next(found, None)
            if period is None:
                return
            yield self._ask(period, form, self.free_axes if axes is None else axes, own_salt)

    def shaped(self, form: Form, kinds: Sequence[PeriodKind] | None) -> Iterator[Ask]:
        """Questions of one of the `SHAPES`, if the metric has something to rank or to divide."""
        asks = self.asks(f"{self.metrics[0].name} {form}", (form,), kinds)
        return takewhile(lambda ask: ask.top if form == "top" else ask.share, asks)

    def _profile(self) -> Iterator[Callable[[], object]]:
        """Its dates and its categories, so that one statement can fetch them all."""
        yield lambda: self.is_timeless
        for axis in self.free_axes:
            yield partial(self._profiler.values, axis.relation, axis.sql)

    @cached_property
    def _looks_back(self) -> bool:
        family = [each for m in self.metrics for each in family_of(self.project, m)]
        return any(e.type == "cumulative" or any(i.offset for i in e.inputs) for e in family)

    @cached_property
    def is_timeless(self) -> bool:
        """Whether no period can be asked about, and the figure for all its rows means something."""
        measures = [each for m in self.metrics for each in measures_of(self.project, m)]
        relations = [relation_of(self.project, each) for each in measures]
        may_restate = any(each.non_additive_dimension or each.may_be_balance for each in measures)
        # Over all time, rows counted by a second date are the plain count again.
        is_by_date = any(m.origin == "inferred" and "_by_" in m.name for m in self.metrics)
        if self._looks_back or may_restate or is_by_date or not measures or not all(relations):
            return False
        times = [time_dimension_of(self.project, each) for each in measures]
        pairs = [(r, time) for r, time in zip(relations, times, strict=True) if r]
        if any(time is None for time in times):
            return not any(is_summary(relation) for relation, time in pairs if time is None)
        if not all(self._profiler.span(r, time.expr) for r, time in pairs if time):
            return True
        return not closed_periods(self._span, "month", self.project.conventions)

    def _period(self, kinds: Sequence[PeriodKind], salt: str) -> NamedPeriod | None:
        is_flow = self.subject.timing == "flow"
        relative = is_flow and relative_period(self._span, kinds, self.project, salt)
        return relative or choose_period(self._span, kinds, self.project.conventions, salt)

    def _suits(self, axis: Axis) -> bool:
        # A converted amount "by currency" could be wanted in either currency.
        if is_about_currency(axis.noun):
            return False
        # A name this long is a column's, and no person's word.
        if len(axis.noun.split()) > _LONGEST_NOUN:
            return False
        # Asked about a kind of change, people want the change and not what is left after it.
        if self.subject.timing == "closing" and "change" in words(axis.noun):
            return False
        # "Overdue fees for overdue loans" says one thing twice.
        flagged = set(stems(axis.name.rpartition("__")[2])[1:]) - set(stems(axis.owner))
        if axis.is_flag and flagged.intersection(stems(self.metrics[0].name)):
            return False
        # Nobody counts the loans that have one loan number.
        if head(axis.noun) == "number" and axis.is_local and self.subject.quantity == "count":
            return False
        if self.subject.timing != "closing" or "balance" not in self.subject.phrases[0]:
            return True
        # A balance is split by whose it is, and not by the kinds of entry that made it.
        measures = measures_of(self.project, self.metrics[0])
        is_running = any(not each.non_additive_dimension for each in measures)
        times = filter(None, (time_dimension_of(self.project, each) for each in measures))
        return not (is_running and any(axis.relation.column(time.expr) for time in times))

    def _ask(self, period: NamedPeriod, form: Form, axes: Sequence[Axis], salt: str) -> Ask:
        ask = Ask(self.subject, period, note=self._note)
        if period is ALL_TIME:
            form = "grouped" if form in ("monthly", "growth") else form
            ask = replace(ask, note=_GOING_BY.sub("", ask.note))
        if form == "monthly" and self._has_months(period):
            ask = replace(ask, split=BY_MONTH)
        if form == "growth":
            ask = replace(ask, growth_over=self._earlier(period, salt))
        if form == "share" and not self._adds_up:
            form = "top"
        is_narrowed = form not in ("whole", "monthly", "growth")
        for axis in ranked(axes if is_narrowed else (), salt, lambda axis: axis.name):
            if narrowed := self._along(ask, axis, form, salt):
                ask = narrowed
                break
        for axis in self.required_axes:
            may_group = ask.split is None and form in ("grouped", "top")
            grouped = self._along(ask, axis, "grouped", salt) if may_group else None
            if (narrowed := grouped or self._along(ask, axis, "slice", salt)) is None:
                raise InputError(f"every question must fix {axis.name}, which has no usable value.")
            ask = narrowed
        return ask

    def _earlier(self, period: NamedPeriod, salt: str) -> str | None:
        """How far back to compare. A change in a rate could be in points or in percent."""
        unit = period.kind.removeprefix("fiscal ")
        if self.subject.quantity == "rate" or self._looks_back or unit in ("day", "days"):
            return None
        units = ("year", unit) if draw(salt, "year before") < _ON_THE_YEAR_BEFORE else (unit,)
        lengths = (f"1 {each}" for each in units)
        return next((e for e in lengths if offset(period, e).start in self._span.months), None)

    @property
    def _adds_up(self) -> bool:
        """Whether its parts make the whole."""
        return self.subject.quantity != "rate" and all(map(is_total, self.metrics))

    def _has_months(self, period: NamedPeriod) -> bool:
        """Whether it spans several, all with rows: an empty one could be shown or left out."""
        start, end = period.start, period.end
        length = 12 * (end.year - start.year) + end.month - start.month + 1
        with_rows = sum(start <= month <= end for month in self._span.months)
        is_monthly_flow = self.subject.timing == "flow" and "month" in self.subject.period_kinds
        return is_monthly_flow and period.kind != "days" and with_rows == length > 1

    def _along(self, ask: Ask, axis: Axis, form: Form, salt: str) -> Ask | None:
        values = self._values(axis)
        if not values or (len(values) == 1 and axis not in self.required_axes):
            return None
        quality = affirmed(values)
        if form == "share":
            # People ask for the share that has a quality, and seldom for the rest.
            values = [v for v in values if v == quality or TRUTHS.get(str(v).lower())] or values
        if form in ("slice", "share"):
            chosen = axis.slice_on(pick(values, f"{salt} value"), self.project.dialect, quality)
            if form == "share":
                return replace(ask, share=chosen)
            return replace(ask, slices=(*ask.slices, chosen))
        if axis.is_flag or quality or not isinstance(values[0], str):
            return None
        split = Split(axis.noun, axis.name)
        if form == "grouped":
            return replace(ask, split=split) if len(values) <= _MOST_GROUPS else None
        several = 5 if len(values) > _MOST_GROUPS else 3
        top = several if len(values) > several and draw(salt, "top") < 0.6 else 1
        return replace(ask, split=split, top=top) if len(values) > top else None

    def _values(self, axis: Axis) -> list[Value]:
        values = self._profiler.values(axis.relation, axis.sql)
        is_flag = axis.is_flag or any(isinstance(value, bool) for value in values)
        if is_flag and any(word in axis.name.rpartition("__")[2] for word in _HOUSEKEEPING):
            return []
        return sayable(values)

    @cached_property
    def _note(self) -> str:
        """One that only some readings of a term need would tell them apart."""
        first, *others = (notes_of(self.project, metric) for metric in self.metrics)
        return ", ".join(note for note in first if all(note in other for other in others))

    @cached_property
    def _axes(self) -> dict[str, Axis]:
        return axes_of(self.project, self.metrics)

    @cached_property
    def _span(self) -> Span:
        spans = []
        for measure in (each for m in self.metrics for each in measures_of(self.project, m)):
            relation = relation_of(self.project, measure)
            time = time_dimension_of(self.project, measure)
            if relation is None or time is None:
                raise InputError(
                    "it has no time dimension. Set `agg_time_dimension` or `time_column`."
                )
            if (span := self._profiler.span(relation, time.expr)) is None:
                column = f"{relation.name}.{time.name}"
                if refusal := self._profiler.refusals.get(relation.name):
                    raise InputError(f"the warehouse refused to read {column}: {refusal}")
                raise InputError(f"{column} holds no past date that can be read.")
            spans.append(span)
        if not spans:
            raise InputError(f"{self.metrics[0].type} metrics with no measure are not supported.")
        return reduce(Span.shared_with, spans)


def is_total(metric: Metric) -> bool:
    adds = metric.measure and metric.measure.agg in ("sum", "sum_boolean", "count")
    return metric.type == "simple" and bool(adds)


def recipe_of(metric: Metric, ask: Ask) -> Recipe:
    relative = ask.period.relative
    has_days = not relative and ask.period is not ALL_TIME
    return Recipe(
        metric=metric.name,
        start=ask.period.start if has_days else None,
        end=ask.period.end if has_days else None,
        period=relative,
        share_where=(ask.share.where,) if ask.share else (),
        growth_over=ask.growth_over,
        where=tuple(each.where for each in ask.slices if each.where),
        group_by=(ask.split.dimension,) if ask.split else (),
        top=ask.top,
    )


def required_dimensions(project: Project, metric: Metric, profiler: Profiler) -> tuple[str, ...]:
    """Those declared under `per`, and the currency of any amount held in its row's own.

    Raises `InputError` where currencies would be added and no dimension can keep them apart.
    """
    required = [name for member in family_of(project, metric) for name in member.per]
    for leaf in measured_inputs(project, metric):
        if name := _currency_dimension(project, leaf, required, profiler):
            required.append(name)
    return tuple(dict.fromkeys(required))


def holds_own_currency(project: Project, metric: Metric) -> bool:
    """Whether the metric may need a currency, as far as metadata alone can tell."""
    declared = any(member.per for member in family_of(project, metric))
    return declared or any(_currency_column(project, m) for m in measured_inputs(project, metric))


def _currency_dimension(
    project: Project, leaf: Metric, required: list[str], profiler: Profiler
) -> str | None:
    found = _currency_column(project, leaf)
    if found is None or leaf.measure is None:
        return None
    relation, currency = found
    pinned = [name for each in leaf.filters if _pins(each) for name in filter_dimensions(each)]
    reachable = reachable_dimensions(project, leaf.measure.semantic_model)
    same = [
        name for name, each in reachable.items() if each.dimension.expr.lower() == currency.name
    ]
    if set(same) & {*required, *pinned}:
        return None
    if len(profiler.values(relation, quoted_column(currency).sql(project.dialect))) == 1:
        return None
    if not same:
        raise InputError(
            f"it adds amounts in several currencies, and {relation.name}.{currency.name} is not "
            "a dimension. Make it one, or measure a converted column."
        )
    return same[0]


def _pins(template: str) -> bool:
    return bool(re.search(r"\}\}\s*=", template))


def _currency_column(project: Project, leaf: Metric) -> tuple[Relation, Column] | None:
    relation = relation_of(project, leaf.measure) if leaf.measure else None
    if relation is None or leaf.measure is None or leaf.measure.agg not in _ADDS_UP:
        return None
    names = value_columns_in(leaf.measure.expr, project.dialect)
    if any(map(EXCHANGE_RATE.search, names)):
        return None
    evident = next((c for c in relation.columns if CURRENCY_COLUMN.fullmatch(c.name)), None)
    for amount in filter(None, map(relation.column, names)):
        declared = relation.column(amount.currency_column or "")
        if currency := declared or (evident if _is_unconverted(relation, amount) else None):
            return relation, currency
    return None


def _is_unconverted(relation: Relation, amount: Column) -> bool:
    if before_conversion(amount.name) is not None:
        return False
    has_converted_twin = any(
        before_conversion(other.name) == amount.name for other in relation.columns
    )
    return has_converted_twin or bool(_IN_OWN_CURRENCY.search(amount.description))


def notes_of(project: Project, metric: Metric) -> list[str]:
    if metric.origin == "inferred":
        return _left_open(project, metric)
    if metric.clarification:
        return [metric.clarification]
    needs_unit = _is_in_cents(project, metric) and not any(
        "cents" in words(phrase) for phrase in phrases_of(metric)
    )
    return [*(["in cents"] if needs_unit else []), *_cohort_date(project, metric)]


def _left_open(project: Project, metric: Metric) -> list[str]:
    """The open book says which rows an inferred metric counts, and in what units."""
    namesakes = (each for each in project.metrics.values() if each.phrases == metric.phrases)
    dates = {each.measure.time_dimension for each in namesakes if each.measure}
    # Things are "new" on one date only.
    is_dated = len(dates) == 1 and phrases_of(metric)[0].startswith("new ")
    note = _GOING_BY.sub("", metric.clarification) if is_dated else metric.clarification
    settled = ("", NO_EXCLUSIONS, STORED_UNITS)
    return [each for each in BETWEEN_CLAUSES.split(note) if each not in settled]


def _cohort_date(project: Project, metric: Metric) -> list[str]:
    """A member's lifetime fees "in May" are those of May's joiners, and not those paid in May."""
    if any(each.type == "cumulative" for each in family_of(project, metric)):
        return []
    measures = measures_of(project, metric)
    if not any(_LIFETIME.intersection(words(each.expr)) for each in measures):
        return []
    names = {_date_of(project, each) for each in measures}
    return [f"going by {name}" for name in names if name and len(names) == 1]


def _date_of(project: Project, measure: Measure) -> str | None:
    relation, time = relation_of(project, measure), time_dimension_of(project, measure)
    column = relation.column(uncast(time.expr)) if relation and time else None
    if relation is None or column is None or measure.non_additive_dimension:
        return None
    return date_name(relation, column)


def _is_in_cents(project: Project, metric: Metric, above: tuple[str, ...] = ()) -> bool:
    """Whether it takes columns that are named as cents, and never turns them into whole units."""
    if measure := metric.measure:
        columns = value_columns_in(measure.expr, project.dialect)
        has_cents = any("cents" in words(each) for each in columns)
        is_amount = has_cents and measure.agg not in COUNTING
        return is_amount and _divides_only_by(set(), measure.expr, project.dialect)
    inputs = [
        each.name in project.metrics
        and each.name not in above
        and _is_in_cents(project, project.metrics[each.name], (*above, metric.name))
        for each in metric.inputs
    ]
    if metric.type == "ratio":
        return inputs == [True, False]
    aliases = ((each.alias or each.name).lower() for each in metric.inputs)
    others = {alias for alias, is_cents in zip(aliases, inputs, strict=True) if not is_cents}
    return any(inputs) and _divides_only_by(others, metric.expr or "", project.dialect)


def _divides_only_by(names: set[str], sql: str, dialect: str) -> bool:
    """Any other product, quotient or unknown function may change the unit."""
    tree = shared_expression(sql, dialect)
    if tree is None or tree.find(exp.Anonymous, exp.Mul, exp.IntDiv):
        return False
    divisors = (each.expression for each in tree.find_all(exp.Div, exp.SafeDivide))
    leaves = (leaf for each in divisors for leaf in each.find_all(exp.Column, exp.Literal))
    return all(leaf.name.lower() in names | _HARMLESS_DIVISORS for leaf in leaves)
