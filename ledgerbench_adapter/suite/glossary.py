"""How a project's own names are said: spelt out, and less their layer, source system and version.

Only a question's text passes through here, so that no id or metric name depends on it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from ledgerbench_adapter.english.nouns import (
    KEY_WORDS,
    LAYER_WORDS,
    head,
    humanise,
    is_mass,
    is_participle,
    noun_of,
    plural,
    singular,
    split_camel,
)
from ledgerbench_adapter.english.words import GENERAL_WORDS, root, stem, stems, words
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.project.tables import row_key
from ledgerbench_adapter.suite.subjects import phrases_of

# Those that mean the same in any trade. The rest are learnt from the project.
_COMMON = dict(
    re.findall(
        r"(\w+):(\w+)",
        """
        acct:account addr:address bal:balance ccy:currency cd:code ctry:country cust:customer
        dept:department dt:date flg:flag hdr:header mth:month nbr:number nm:name pmt:payment
        pymt:payment qtr:quarter rsn:reason sts:status ts:time trx:transaction typ:type yr:year
        """,
    )
)
_BUILD_WORDS = re.compile(
    r"^(obt|tbl|vw|[fdv]|dw|dwh) (?=\w)"
    r"| (v ?\d+|obt|tbl|vw|wide|enriched|enhanced|joined|cleaned|deduped)$"
)
_RUN_TOGETHER = re.compile(r"(\w{3,}?)(date|name|type|status|code|amount|amt|qty|total|price)")
_NO_VOWEL = re.compile(r"[b-df-hj-np-tv-xz]{2,}")
# Each starts a longer word, and is short for none.
_SHORT_WORDS = frozenset(
    words("act add age art bill book call car card case cost due fee line list new pay plan tax")
)
_QUOTED = r'"[^"]*"'


class Glossary:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._named = list(_described_names(project))
        texts = [text for _, text in self._named] + [m.label for m in project.metrics.values()]
        # A description that cites `chg_amt` does not make "chg" a word.
        self._prose = set(re.findall(r"\b[^\W_]+\b", " ".join(text for _, text in self._named)))
        self._acronyms = {word.lower() for word in " ".join(texts).split() if word.isupper()}
        self._parts = {part for name, _ in self._named for part in words(name)}
        self._words = self._spellings()
        self._nouns, self._unsayable = self._table_nouns()

    def say(self, question: str) -> str:
        """Quoted values are left as they are stored."""
        return _replaced(_replaced(question, self._nouns), self._words)

    def unsayable(self, question: str) -> str | None:
        """A name in the question that no person would say, and that the project never explains."""
        text = re.sub(_QUOTED, " ", question)
        twins = (noun for noun in self._unsayable if re.search(rf"\b{re.escape(noun)}\b", text))
        codes = (
            word
            for word in re.findall(r"\w{3,}", self.say(text))
            if _NO_VOWEL.fullmatch(word)
            and word not in self._prose
            and not self._parts.isdisjoint((word, word.removesuffix("s")))
        )
        return next(twins, None) or next(codes, None)

    def _spellings(self) -> dict[str, str]:
        meanings: dict[str, set[str]] = defaultdict(set)
        for name, text in self._named:
            if (spaced := split_camel(name)) != name:
                meanings[name.lower()].add(humanise(spaced.lower()))
            parts = [part for part in words(name) if part not in LAYER_WORDS | KEY_WORDS]
            # Beside `ln`, `inv` is short for something. Alone, it may be a word.
            is_terse = any(part in _COMMON or _NO_VOWEL.fullmatch(part) for part in parts)
            for part in parts if is_terse else ():
                if part not in self._prose and (full := _spelt_out(part, text)):
                    meanings[part].add(full)
        for model in self._project.semantic_models.values():
            short, full = model.primary_entity or "", head(noun_of(model.name))
            if short not in self._prose and len(short) > 2 and full.startswith(short):
                meanings[short].add(full)
        known = self._parts | {word.lower() for word in self._prose}
        found = {part: part.upper() for part in self._acronyms if _NO_VOWEL.fullmatch(part)}
        for part in self._parts - self._prose:
            if (joined := _RUN_TOGETHER.fullmatch(part)) and joined[1] in known:
                found[part] = humanise(" ".join(joined.groups()))
        found |= {part: min(full) for part, full in meanings.items() if len(full) == 1}
        found = {part: full for part, full in (found | _COMMON).items() if part in self._parts}
        return {plural(part): plural(full) for part, full in found.items()} | found

    def _table_nouns(self) -> tuple[dict[str, str], list[str]]:
        """Where two tables would be called the same, the plainer or newer one gets the name."""
        declared = (m for m in self._project.metrics.values() if m.origin == "declared")
        phrases = " | ".join(phrase for metric in declared for phrase in phrases_of(metric))
        owners = {noun_of(each.name): each for each in self._project.visible}
        taken, said, unsayable = set(owners), {}, []
        for noun in sorted(owners, key=lambda noun: (len(noun), noun), reverse=True):
            if f"{plural(noun)} " in f"{phrases} ":
                continue
            short = singular(_BUILD_WORDS.sub("", noun))
            if short != noun and short in taken:
                unsayable += [noun, plural(noun)]
                continue
            taken.add(short)
            short = self._as_keyed(owners[noun], short, list(owners))
            said[plural(noun)] = f"{short} records" if is_mass(short) else plural(short)
            said[noun] = said[plural(noun)] if noun == plural(noun) else short
        return {noun: short for noun, short in said.items() if noun != short}, sorted(unsayable)

    def _as_keyed(self, relation: Relation, noun: str, nouns: list[str]) -> str:
        """`crm_members`, keyed by `member_id`, holds members, if no other table does."""
        system, _, rest = noun.partition(" ")
        key = row_key(relation)
        is_keyed_so = key is not None and noun_of(key.name) == rest
        is_alone = sum(f" {each}".endswith(f" {rest}") for each in nouns) == 1
        is_meant = is_participle(system) or stem(system) in stems(" ".join(self._prose))
        is_part = system in nouns or relation.column(f"{system}_id")
        return rest if is_keyed_so and is_alone and not (is_meant or is_part) else noun


@lru_cache(maxsize=8)
def glossary_of(project: Project) -> Glossary:
    return Glossary(project)


def _described_names(project: Project) -> Iterator[tuple[str, str]]:
    """Each name, with a text that may spell it out."""
    for relation in project.visible:
        yield relation.name, relation.description
        yield from ((each.quoted_name or each.name, each.description) for each in relation.columns)
    for model in project.semantic_models.values():
        named = [(each.expr, each.name) for each in model.entities]
        named += [(each.expr, each.name) for each in model.dimensions]
        yield model.primary_entity or "", ""
        for expr, name in named:
            yield expr, " ".join(word for word in words(name) if word not in words(expr))
    for metric in project.metrics.values():
        if metric.origin == "declared":
            yield metric.name, metric.description


def _spelt_out(short: str, text: str) -> str | None:
    """The first word that starts with it, or that gives it when letters are dropped."""
    is_squeezed = _NO_VOWEL.fullmatch(short if len(short) == 2 else short[1:])
    is_word = root(short) in GENERAL_WORDS or short in _SHORT_WORDS
    if is_word or not short.isalpha() or not (is_squeezed or 2 < len(short) < 5):
        return None
    pattern = "[a-z]*".join(short) if is_squeezed else short
    fitting = (
        singular(word)
        for word in re.findall(r"\b[a-z]+\b", text.lower())
        if re.match(pattern, word) and stem(word) != stem(short)
    )
    return next((word for word in fitting if len(word) > len(short) + 1), None)


def _replaced(text: str, said: dict[str, str]) -> str:
    present = sorted((each for each in said if each in text), key=len, reverse=True)
    pattern = "|".join([_QUOTED, *(rf"\b{re.escape(each)}\b" for each in present)])
    return re.sub(pattern, lambda found: said.get(found[0], found[0]), text)
