"""The dimensions that a question may fix or group by, and how their values are spoken of."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from sqlglot import exp

from ledgerbench_adapter.english.nouns import attribute_of, head, humanise, noun_of, plural
from ledgerbench_adapter.english.words import stem, stems, words
from ledgerbench_adapter.project.dimensions import (
    ReachableDimension,
    filter_dimensions,
    measured_inputs,
    reachable_dimensions,
)
from ledgerbench_adapter.project.expressions import columns_in, value_columns_in
from ledgerbench_adapter.project.metrics import Metric
from ledgerbench_adapter.project.model import Column, Project, Relation
from ledgerbench_adapter.project.roles import (
    FLAG_ENDING,
    TRUTHS,
    is_about_currency,
    is_identifier,
    is_named_as_flag,
)
from ledgerbench_adapter.suite.personal import is_personal, look_personal, reads_personal
from ledgerbench_adapter.suite.profile import Value
from ledgerbench_adapter.suite.wording import Slice

# "By status" would not say whose.
_NEEDS_ITS_OWNER = frozenset(
    stems("status state type kind name category reason source method code group class priority")
)
_PLUMBING = re.compile(r"\d|^_|^parent_|(^|_)(hash|url|dim|description|comment|notes?)$")

# "The North region", "the card payment method".
_FOLLOWS_ITS_VALUE = frozenset(
    stems(
        "region channel category warehouse tier plan segment department team brand store site "
        "district industry platform division market office branch station product account method "
        "location project campaign group territory zone area line family programme program "
        "service fund"
    )
)
# "Overdue loans", "EUR payments", "Visa charges".
_DESCRIBES_ITS_OWNER = frozenset(stems("status currency carrier type kind priority method"))
_PLACES = frozenset(stems("country city county province continent"))
_PLACE_WITH_ARTICLE = re.compile(r"United |(Netherlands|Philippines|UK|US|USA|UAE)$")
_PLACEHOLDERS = frozenset({"", "unknown", "other", "none", "null", "n/a", "na"})
_LONGEST_VALUE = 40


@dataclass(frozen=True)
class Axis:
    """A dimension, as seen from one metric."""

    name: str
    """As a filter names it."""
    noun: str
    """Completes "by ..."."""
    owner: str
    """The thing that it describes, as in "loan"."""
    relation: Relation
    sql: str
    is_local: bool
    """It needs no join."""

    @property
    def is_flag(self) -> bool:
        """Named as a yes or no, whatever its type."""
        return is_named_as_flag(self.name.rpartition("__")[2])

    def slice_on(self, value: Value, dialect: str, quality: str | None = None) -> Slice:
        """With a `quality`, the only other value is its negation."""
        where = f"{{{{ {_call(self.name)} }}}} = {template_literal(value, dialect)}"
        if is_about_currency(self.noun) and isinstance(value, str) and value.isalpha():
            # "In EUR" could ask for a conversion.
            return Slice(
                f"{value.upper()} {plural(self.owner)}",
                where,
                adjective=f"{value.upper()}-denominated",
            )
        is_set = TRUTHS.get(str(value).lower())
        said = meaning_of(self.relation.column(self.sql), value)
        if quality:
            scope = flagged(plural(self.owner), quality, value == quality)
        elif is_set is not None and (self.is_flag or isinstance(value, bool)):
            scope = flagged(plural(self.owner), self.name.rpartition("__")[2], is_set)
        elif head(self.noun) == "number":
            return Slice(f"{self.noun} {spoken_value(value)}", where)
        elif isinstance(said, str) and (
            stem(head(self.noun)) in _FOLLOWS_ITS_VALUE or self.noun == self.owner
        ):
            scope = _apposed(spoken_value(said), self.noun)
        else:
            scope = described(plural(self.owner), self.noun, said)
        trails = not scope.startswith("the ") and not scope.endswith(plural(self.owner))
        return Slice(scope, where, trails)


def axes_of(project: Project, metrics: Sequence[Metric]) -> dict[str, Axis]:
    """The categorical dimensions that all of `metrics` share, less those about a person."""
    leaves = [leaf for metric in metrics for leaf in measured_inputs(project, metric)]
    models = dict.fromkeys(leaf.measure.semantic_model for leaf in leaves if leaf.measure)
    first, *others = [reachable_dimensions(project, model) for model in models] or [{}]
    shared = [
        reached
        for name, reached in first.items()
        if all(name in other for other in others) and _is_usable(project, reached)
    ]
    nouns = list(map(_own_noun, shared))
    heads = Counter(map(head, nouns))
    # Beside "loan risk band", "risk band" is as vague as "band".
    endings = {noun.split(" ", cut)[-1] for noun in nouns for cut in range(1, noun.count(" ") + 1)}
    return {
        reached.name: Axis(
            reached.name,
            _noun(reached, is_shared=noun in endings or heads[noun.lower()] > 1),
            _owner(reached),
            project.relations[reached.model.relation],
            reached.dimension.expr,
            reached.hops == 0,
        )
        for reached, noun in zip(shared, nouns, strict=True)
    }


def free_axes(
    project: Project, metrics: Sequence[Metric], axes: dict[str, Axis], fixed: Sequence[str]
) -> list[Axis]:
    """Those that the definitions leave open: naming a filtered one would give the trap away."""
    taken = {*fixed, *_filtered_dimensions(project, metrics)}
    taken_names = {name.rpartition("__")[2] for name in taken}
    # A metric defined on one account has no use for that account's other attributes.
    narrowed = {name.rpartition("__")[0] for name in taken if _names_a_member(name)}
    nouns = Counter(axis.noun for axis in axes.values())
    return [
        axis
        for axis in axes.values()
        for path, _, name in [axis.name.rpartition("__")]
        if name not in taken_names
        and path not in narrowed
        and nouns[axis.noun] == 1
        and not axis.relation.hidden
        and not (is_identifier(name) or _PLUMBING.search(name))
        and not axis.sql.lower().endswith("_identifier")
    ]


def _filtered_dimensions(project: Project, metrics: Sequence[Metric]) -> set[str]:
    leaves = [leaf for metric in metrics for leaf in measured_inputs(project, metric)]
    named = {name for leaf in leaves for each in leaf.filters for name in filter_dimensions(each)}
    return named | {name for leaf in leaves for name in _on_bare_columns(project, leaf)}


def template_literal(value: Value, dialect: str) -> str:
    """A value as SQL that stays text inside a template: no brace ever meets its partner."""
    if not isinstance(value, str):
        return exp.convert(value).sql(dialect)
    pieces = [piece for piece in re.split(r"(?<=\{)|(?=\})", value) if piece] or [""]
    literals = [exp.Literal.string(piece).sql(dialect) for piece in pieces]
    return f"({' || '.join(literals)})" if literals[1:] else literals[0]


def _on_bare_columns(project: Project, leaf: Metric) -> list[str]:
    """The dimensions behind the columns that plain SQL filters, or the measure's `case`, test."""
    if leaf.measure is None:
        return []
    expr, dialect = leaf.measure.expr, project.dialect
    tested = set(columns_in(expr, dialect)).difference(value_columns_in(expr, dialect))
    tested.update(name for f in leaf.filters if "{{" not in f for name in columns_in(f, dialect))
    if not tested:
        return []
    return [
        name
        for name, each in reachable_dimensions(project, leaf.measure.semantic_model).items()
        if not each.hops and tested.intersection(columns_in(each.dimension.expr, dialect))
    ]


def _call(dimension: str) -> str:
    """MetricFlow takes one entity in a dimension's name, and the rest as a path."""
    *path, entity, name = dimension.split("__")
    return f"Dimension('{entity}__{name}'{f', entity_path={path}' if path else ''})"


def _is_usable(project: Project, reached: ReachableDimension) -> bool:
    relation = project.relations.get(reached.model.relation)
    dimension = reached.dimension
    if relation is None or dimension.is_time:
        return False
    # "Gold-tier customers" would not say whether that is today's tier or the one at the time.
    if reached.hops and relation.history:
        return False
    return not is_personal(relation, dimension.name) and not reads_personal(
        relation, dimension.expr
    )


def _own_noun(reached: ReachableDimension) -> str:
    return attribute_of(reached.dimension.label or reached.dimension.name)


def _owner(reached: ReachableDimension) -> str:
    return noun_of(reached.name.split("__")[-2].removesuffix("_identifier"))


def _noun(reached: ReachableDimension, is_shared: bool) -> str:
    noun, owner = _own_noun(reached), _owner(reached)
    if noun == "name" or stems(owner)[-1:] == stems(noun):
        return owner
    if noun == "currency":
        return noun
    is_vague = is_shared or _NEEDS_ITS_OWNER.issuperset(stems(noun))
    return f"{owner} {noun}" if is_vague and not noun.startswith(f"{owner} ") else noun


def _names_a_member(dimension: str) -> bool:
    path, _, name = dimension.rpartition("__")
    return name == "name" or stems(name.removesuffix("_name"))[-1:] == stems(noun_of(path))[-1:]


def sayable(values: Sequence[Value]) -> list[Value]:
    """The values that a question can name without doubt, and without naming a person."""
    if look_personal(values):
        return []
    spellings = Counter(spoken_value(value).lower() for value in values)
    return [
        value
        for value in values
        for text in [spoken_value(value)]
        if spellings[text.lower()] == 1
        and text.lower() not in _PLACEHOLDERS
        and len(text) <= _LONGEST_VALUE
        and str(value).isprintable()
        and str(value) == str(value).strip()
    ]


def affirmed(values: Sequence[Value]) -> str | None:
    """Of two values such as "Insured" and "Not insured", the first: they are a yes and a no."""
    for yes, no in permutations(map(str, values), 2) if len(values) == 2 else ():
        if words(yes) and words(no) in (["not", *words(yes)], ["non", *words(yes)]):
            return yes
    return None


def spoken_value(value: Value) -> str:
    return " ".join(str(value).replace("_", " ").split())


def meaning_of(column: Column | None, value: Value) -> Value:
    """What a code stands for, where its column's description lists codes: "A active, C closed"."""
    code = r"['\"`]?\b([A-Z][A-Z\d]{0,4}|\d{1,3})\b['\"`]?"
    entry = rf"(?:^|[,;:.(\n])\s*{code}(?: ?[=:(] ?| - | )([A-Za-z][a-z -]{{2,30}}?)(?=[,;.)\n]|$)"
    listed = dict(re.findall(entry, column.description if column else ""))
    meaning = listed.get(str(value), "")
    is_clear = len(listed) > 1 and list(listed.values()).count(meaning) == 1
    return re.sub(r"^(is|for|means) ", "", meaning) if is_clear else value


def described(things: str, attribute: str, value: Value) -> str:
    """Things with one value of an attribute: "overdue loans", "loans with the purpose "car""."""
    text, kind = spoken_value(value), stem(head(attribute))
    own_words = [word for word in attribute.split() if stem(word.lower()) not in stems(things)]
    if attribute.endswith((" as", " by", " via", " to", " from")):
        return f'{things} {attribute} "{text}"'
    if kind in _PLACES and len(own_words) == 1:
        return f"{things} in {'the ' if _PLACE_WITH_ARTICLE.match(text) else ''}{text}"
    if kind in _DESCRIBES_ITS_OWNER and re.fullmatch(r"[^\W\d]+( [^\W\d]+)?", text):
        if len(own_words) == 1:
            return f"{'successful' if text == 'succeeded' else text} {things}"
        if len(own_words) == 2 and own_words[1] == "type":
            return f"{text} {own_words[0]} {things}"
    return f'{things} with the {" ".join(own_words) or attribute} "{text}"'


def _apposed(value: str, noun: str) -> str:
    if not re.fullmatch(r"[\w &/'-]+", value):
        return f'the {noun} "{value}"'
    if value.islower() and noun.endswith(" category"):
        return f'the "{value}" {noun}'
    return f"the {value}" if stems(value)[-1:] == stems(noun)[-1:] else f"the {value} {noun}"


def flagged(things: str, flag: str, is_set: bool) -> str:
    verb, *rest = words(FLAG_ENDING.sub("", flag))
    quality = humanise(" ".join(rest if verb in ("is", "has", "was", "flag") else (verb, *rest)))
    if verb == "has":
        return f"{things} {'with' if is_set else 'without'} {quality}"
    own = " ".join(word for word in quality.split() if stem(word) != stem(head(things))) or quality
    if " " in own:
        return f'{things} {"" if is_set else "not "}flagged as "{quality}"'
    return f"{own} {things}" if is_set else f"non-{own} {things}"
