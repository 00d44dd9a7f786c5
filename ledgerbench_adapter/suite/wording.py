"""One set of sentences for every question, so that its style does not reveal what it expects."""

import re
from dataclasses import dataclass, replace

from ledgerbench_adapter.english.nouns import (
    head,
    head_words,
    is_intransitive,
    is_participle,
    is_plural,
    plural,
    singular,
)
from ledgerbench_adapter.english.periods import day_name
from ledgerbench_adapter.english.phrasing import capitalised
from ledgerbench_adapter.english.words import stem, stems
from ledgerbench_adapter.project.metrics import NO_EXCLUSIONS
from ledgerbench_adapter.suite.choice import pick
from ledgerbench_adapter.suite.periods import NamedPeriod
from ledgerbench_adapter.suite.subjects import Subject, with_capitals

_NUMBERS = {3: "three", 5: "five"}
_AGGREGATES = ("total ", "average ", "sum of ")
_TAKES_THE = frozenset(stems("number amount sum change"))
_DATE_OF_EVENT = re.compile(r"\bthe (date|time) ((?:\w+ )*?)(\w+ed|paid)\b(?= and|,|$)")
BETWEEN_CLAUSES = re.compile(r"(?:,| and) (?=going by|with no |excluding|in )|(?<=date), ")
# A doubled word; a long name said twice; clause upon clause; the rows of a table of amounts.
_STIFF = re.compile(
    r"\b([^\W\d]+)s? \1s?\b|\b([a-z]{4,} [a-z]{4,}?)s?\b.*, counting only [^,]*\b\2s\b"
    r"|counting only [^,]*, excluding|\b(?:amount|value|total) records?\b",
    re.IGNORECASE,
)
_EVENT_NOUNS = dict(
    re.findall(
        r"(\w+):(\w+)",
        """
        arrived:arrival departed:departure created:creation ordered:order delivered:delivery
        started:start ended:end expired:expiry cancelled:cancellation canceled:cancellation
        completed:completion submitted:submission approved:approval booked:booking shipped:ship
        occurred:event joined:join funded:funding posted:posting paid:payment issued:issue
        invoiced:invoice opened:opening closed:closing refunded:refund purchased:purchase
        """,
    )
)
_SINGLE = (
    "{question}?",
    "{question}?",
    "{question}?",
    "{When}, {timeless}?",
    "Can you give me {figure}?",
    "Show me {figure}.",
    "I need {figure}.",
)
_GROUPED = (
    "Break down {figure} by {split}{aside}.",
    "Show me {figure} by {split}{aside}.",
    "For each {split}, {question}?",
    "Can you give me {figure} for each {split}{aside}?",
)
_MONTHLY = (
    "Break down {figure} by month{aside}.",
    "Show me {figure}, month by month{aside}.",
    "Can you give me {figure}, with a figure for each month{aside}?",
)
_TOP = (
    "Which {count} {splits} had the {most}{scope} {when}{aside}? Give the figure for each.",
    "List the top {count} {splits} by {phrase}{scope} {when}{aside}, with the figure for each.",
)
_FIRST = (
    "Which {split} had the {most}{scope} {when}{aside}? Give the figure too.",
    "What was our top {split} by {phrase}{scope} {when}{aside}? Include the figure.",
)
_SHARE = (
    "What share of {whole} {part}{aside}?",
    "What percentage of {whole} {part}{aside}?",
)
_GROWTH = (
    "By what percentage did {bare} change {when}, compared with {earlier}{aside}?",
    "What was the percentage change in {bare} {when} against {earlier}{aside}?",
)


@dataclass(frozen=True)
class Slice:
    """A restriction to some of the rows."""

    scope: str
    """A noun phrase that completes "for ...", as in "the North region"."""
    where: str = ""
    """As a semantic layer filter."""
    trails: bool = False
    """It must follow the period, which would else seem to be part of it."""
    adjective: str = ""
    """Where given, it is said before the subject in place of `scope`."""


@dataclass(frozen=True)
class Split:
    noun: str
    """Completes "by ..."."""
    dimension: str = ""


BY_MONTH = Split("month", "metric_time__month")


@dataclass(frozen=True)
class Ask:
    """A question, before it is put into words."""

    subject: Subject
    period: NamedPeriod
    slices: tuple[Slice, ...] = ()
    split: Split | None = None
    top: int | None = None
    note: str = ""
    """A last clause that settles a doubt, as in "with no exclusions"."""
    remark: str = ""
    """A sentence of its own, where a clause would be too long."""
    share: Slice | None = None
    """The part whose share of the whole is asked for."""
    growth_over: str | None = None


def word(ask: Ask, salt: str) -> str:
    """Put a question into one of several phrasings, the same one for the same `salt`."""
    phrase = with_capitals(pick(ask.subject.phrases, f"{salt} phrase"), ask.subject.proper_nouns)
    phrase, slices = _folded(phrase, ask.slices)
    ask = replace(ask, slices=slices)
    if phrase.startswith(_AGGREGATES):
        # "The average fee for EUR loans", and not "the EUR-denominated average fee".
        ask = replace(ask, slices=tuple(replace(each, adjective="") for each in ask.slices))
    phrase = " ".join([*(each.adjective for each in ask.slices if each.adjective), phrase])
    phrase = _idiomatic(phrase, ask.subject)
    when = _when(ask, salt)
    scope, aside = _restrictions([each for each in ask.slices if not each.adjective], phrase)
    note = ask.note.replace(NO_EXCLUSIONS, "with no other exclusions") if ask.slices else ask.note
    note, date = _date_apart(_DATE_OF_EVENT.sub(_date_of_event, note))
    instructions = date and f"go by {date}."
    if date and ask.subject.cohort:
        cohort = ask.subject.cohort
        if scope.endswith(cohort):
            cohort, scope = scope.removeprefix(" for "), ""
        when = f"among {cohort} whose {date.removeprefix('the ')} fell {when}"
        instructions = ""
    aside += f", {note}" if note else ""
    opening, verb = pick(_openings(ask.subject, phrase), f"{salt} opening")
    figure = f"{_figure(ask.subject, phrase)}{scope} {when}"
    templates: tuple[str, ...] = _TOP if ask.top else _GROUPED if ask.split else _SINGLE
    templates = _MONTHLY if ask.split == BY_MONTH else templates
    templates = _FIRST if ask.top == 1 else templates
    # An absent thing may be a rate, of which nobody asks a share or a growth.
    if ask.subject.quantity != "rate":
        templates = _SHARE if ask.share else _GROWTH if ask.growth_over else templates
    bare = f"{_figure(ask.subject, phrase)}{scope}"
    _, template = pick(enumerate(templates), f"{salt} template")
    split = ask.split.noun if ask.split else ""
    sentence = template.format(
        question=f"{opening}{scope}{verb} {when}{aside}",
        timeless=f"{opening}{scope}{verb}{aside}",
        figure=figure if ask.split else figure + aside,
        bare=bare,
        whole=f"all {phrase}{scope} {when}" if _is_countable(ask.subject, phrase) else figure,
        part=ask.share and _part(ask.subject, phrase, ask.share.scope),
        earlier=_earlier(ask),
        When=capitalised(when),
        when=when,
        scope=scope,
        aside=aside,
        phrase=phrase,
        split=split,
        splits=plural(split) if ask.top else "",
        count=_NUMBERS.get(ask.top or 0, ask.top),
        most=f"most {phrase}" if _is_countable(ask.subject, phrase) else f"highest {phrase}",
    )
    return " ".join(map(capitalised, filter(None, (sentence, instructions, ask.remark))))


def reads_badly(question: str) -> bool:
    """Whether parts that are each fine have met in something that nobody would say."""
    return bool(_STIFF.search(question))


def _idiomatic(phrase: str, subject: Subject) -> str:
    if subject.quantity == "count" and not phrase.startswith(_AGGREGATES):
        phrase = re.sub(r"\b(amount|value|total|detail)s$", r"\1 records", phrase)
    phrase = re.sub(r"\bsale (?=revenue|amount|line|quantit|tax|order)", "sales ", phrase)
    phrase = re.sub(r"^total (?:\w+ )?quantity on sales$", "quantity sold", phrase)
    phrase = re.sub(r"\bon time (?=\w)", "on-time ", phrase)
    phrase = re.sub(r"^all ", "total ", phrase)
    return re.sub(r"\bpayments paid$", "payments made", phrase)


def _folded(phrase: str, slices: tuple[Slice, ...]) -> tuple[str, tuple[Slice, ...]]:
    """People say "fees on EUR loans", and not "fees on loans, counting only EUR loans"."""
    for each in slices:
        quality, _, things = each.scope.partition(" ")
        named = re.search(rf"\b({re.escape(things)}|{re.escape(singular(things))})\b", phrase)
        is_quality = each.adjective or is_participle(quality)
        # "Fees per closed loan" could be all the fees, over some of the loans.
        if things and named and is_quality and " per " not in phrase:
            phrase = f"{phrase[: named.start()]}{quality} {phrase[named.start() :]}"
            return phrase, tuple(other for other in slices if other is not each)
    return phrase, slices


def _date_apart(note: str) -> tuple[str, str]:
    """What stays in the question, and the date that it goes by."""
    clauses = BETWEEN_CLAUSES.split(note)
    dates = [each for each in clauses if each.startswith("going by ")]
    kept = [each for each in clauses if each not in dates]
    return ", ".join(kept), " and ".join(each.removeprefix("going by ") for each in dates)


def _date_of_event(found: re.Match[str]) -> str:
    """People say "first order date" for "the date first ordered"."""
    unit, before, event = found.groups()
    if event in _EVENT_NOUNS:
        return f"{before}{_EVENT_NOUNS[event]} {unit}"
    return found[0]


def _when(ask: Ask, salt: str) -> str:
    period, timing = ask.period, ask.subject.timing
    if timing == "flow":
        # A change "from April through June" would seem to be between those months.
        whole = [each for each in period.during if not each.lower().startswith(("from", "between"))]
        is_one = ask.growth_over or ask.subject.cohort
        return pick(whole if is_one and whole else period.during, f"{salt} when")
    if timing == "opening":
        return f"at the start of {period.name or day_name(period.start)}"
    as_of = f"as of {day_name(period.end)}"
    if timing == "window" or period.name is None:
        return as_of
    at_the_end = f"at the end of {period.name}"
    # A longer period is named, since a mistake may add up or restart over the whole of it.
    return pick((as_of, at_the_end), f"{salt} when") if period.kind == "month" else at_the_end


def _part(subject: Subject, phrase: str, scope: str) -> str:
    """Some loans "were" overdue loans, and some "came from" the North region."""
    is_same = _is_countable(subject, phrase) and head(scope) == head(phrase)
    return f"{'were' if is_same else 'came from'} {scope}"


def _earlier(ask: Ask) -> str:
    """What a growth is measured against."""
    unit, own = (ask.growth_over or "").removeprefix("1 "), ask.period.kind.removeprefix("fiscal ")
    if ask.subject.timing != "flow":
        return f"a {unit} earlier"
    return f"the {own} before" if unit == own else f"the same {own} a year earlier"


def _restrictions(slices: list[Slice], phrase: str) -> tuple[str, str]:
    """What goes before the period, and what after it."""
    # "Loans for overdue loans" stutters, where "loans, counting only overdue loans" does not.
    may_lead = (s for s in slices if not s.trails and stem(head(s.scope)) not in stems(phrase))
    leading = next(may_lead, None)
    rest = [each.scope for each in slices if each is not leading]
    if len(rest) == 2:
        # "Loans in Peru" and "EUR loans" are "EUR loans in Peru".
        quality, _, things = rest[1].partition(" ")
        rest = [f"{quality} {rest[0]}"] if things and rest[0].startswith(f"{things} ") else rest
    return (
        f" for {leading.scope}" if leading else "",
        f", counting only {' and only '.join(rest)}" if rest else "",
    )


def _openings(subject: Subject, phrase: str) -> list[tuple[str, str]]:
    """Ways to begin, each with any verb that must wait until after the slice."""
    noun = " ".join(head_words(phrase))
    rest = phrase.removeprefix(noun).split()
    was_done = phrase.startswith(noun) and len(rest) == 1 and is_participle(rest[0])
    if _is_countable(subject, phrase):
        if was_done:
            return [(f"how many {noun} {'' if is_intransitive(rest[0]) else 'were '}{rest[0]}", "")]
        return [(f"how many {phrase} did we have", ""), (f"how many {phrase} were there", "")]
    figure = _figure(subject, phrase)
    is_many = is_plural(phrase) and figure.endswith((f"our {phrase}", f"the {phrase}"))
    openings = [(f"what {'were' if is_many else 'was'} {figure}", "")]
    if subject.quantity == "amount" and subject.timing == "flow":
        if was_done and not is_plural(phrase) and stem(head(phrase)) not in _TAKES_THE:
            return [(f"how much {noun} was {rest[0]}", "")]
        if not figure.startswith("the total"):
            openings.append((f"what did {figure}", " come to"))
    elif subject.timing == "closing" and not is_many:
        openings.append((f"where did {figure}", " stand"))
    return openings


def _figure(subject: Subject, phrase: str) -> str:
    if _is_countable(subject, phrase):
        things, _, last = phrase.rpartition(" ")
        return f"the number of {f'{things} that {last}' if is_intransitive(last) else phrase}"
    was_done = is_participle(phrase.split()[-1]) and " " in phrase
    if was_done and is_plural(phrase) and subject.quantity == "amount":
        return f"the total amount of {phrase}"
    takes_the = was_done or " of " in phrase or stem(head(phrase)) in _TAKES_THE
    return f"the {phrase}" if takes_the else f"our {phrase}"


def _is_countable(subject: Subject, phrase: str) -> bool:
    return subject.quantity == "count" and is_plural(phrase) and not phrase.startswith(_AGGREGATES)
