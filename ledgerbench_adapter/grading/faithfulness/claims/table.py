"""Claims about which tables are read."""

from collections.abc import Iterator

from ledgerbench_adapter.grading.faithfulness.context import Context
from ledgerbench_adapter.grading.faithfulness.findings import Finding, judged
from ledgerbench_adapter.grading.faithfulness.meaning.mentions import Mention, Mentions
from ledgerbench_adapter.grading.faithfulness.text import english
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import ancestors
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import content


def check_tables(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    for thing in mentions.things:
        is_table = thing.spelt or clause.word(thing.end) in (
            "table",
            "tables",
            "model",
            "mart",
            "view",
        )
        sourced = (
            clause.find(
                "(?:comes?|came|taken|sourced|read|pulled|drawn) from(?: the)? "
                + clause.word(thing.start).replace(".", "\\.")
            )
            if clause.word(thing.start).isalnum()
            else []
        )
        if not thing.tables or not (
            is_table
            or _is_called_the_source(clause, thing)
            or sourced
            or {thing.start - 1, thing.start - 2}
            & set(clause.find("table|join(?:ed|s)?|rows (?:of|in|from)"))
        ):
            continue
        read = bool(context.effects.relations.intersection(thing.tables))
        names = ", ".join(sorted(context.name((each, "")) for each in context.effects.relations))
        negated = clause.negated_at(thing.start)
        if negated and (
            (clause.mode == "exclude" and clause.verb is not None)
            or any(t.used for t in clause.tokens[thing.start : thing.end])
        ):
            continue
        if (
            read
            and (sourced or clause.says("source"))
            and not negated
            and not clause.of_kind("name", "sql")
            and clause.says("figures?|numbers?|totals?|amounts?|values?|revenue")
        ):
            read = any(each.own_relations.intersection(thing.tables) for each in context.measures)
        if read and negated:
            read = any(
                each.own_relations.intersection(thing.tables) for each in context.measures
            ) or clause.says("join\\w*")
        clause.use(thing.start, thing.end)
        yield judged(read != negated, "table", f"the SQL reads {names}")


def _is_called_the_source(clause: Clause, thing: Mention) -> bool:
    if clause.gloss_of and clause.gloss_of.says(r"^(?:data )?(?:source|table)s?(?: used)?$"):
        return thing.start <= 1 or clause.word(thing.start - 1) in (",", "and")
    return bool({thing.start - 2, thing.start - 3} & set(clause.find("source (?:is|was)")))


def check_summed_table(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """ "I summed the payments" is false of a query that reads no such table or amount."""
    starts = clause.find("(?:i|we) (?:summed|totall?ed|added)|sums|adds")
    if not starts or clause.denied or not context.measured or not mentions.things:
        return
    thing = mentions.things[0]
    between = clause.tokens[starts[0] + 2 : thing.start]
    is_object = thing.start > starts[0] and not any(each.is_content for each in between)
    if not is_object or not thing.tables or not clause.word(thing.end - 1).endswith("s"):
        return
    about = " ".join(
        f"{context.name(key)} {context.column(key).description}" for key in context.measured
    )
    is_read = context.effects.relations.intersection(thing.tables)
    is_rows = any(each.start == thing.start for each in mentions.values)
    if not (is_read or is_rows or clause.tokens[thing.end - 1].root in content(about)):
        reason = f"the SQL does not read {context.name((thing.tables[0], ''))}"
        yield judged(False, "table", reason, context.measures[0])


def check_other_tables(clause: Clause, mentions: Mentions, context: Context) -> Iterator[Finding]:
    """As in "orders only; invoices are not included", where whole tables are kept or left out."""
    things = [each for each in mentions.things if each.tables]
    named = {index for each in things for index in range(each.start, each.end)}
    if not things or mentions.values or any(token.used for token in clause.tokens):
        return
    described = {w for t in things[-1].tables for w in context.nouns(t)}
    rest = [t for n, t in enumerate(clause.tokens) if n not in named and t.is_content]
    rest = [each for each in rest if each.text not in ("equally", "separately", "individually")]
    if _is_another_stream(things, clause, context):
        rest = []
        clause.use(0, len(clause.tokens))
    if clause.of_kind("sql", "limit", "period") or any(t.root not in described for t in rest):
        return
    measured = {table for each in context.measures for table in each.own_relations}
    read = context.effects.relations & mentions.tables
    name = context.name((things[-1].tables[0], ""))
    if clause.mode == "only" and len(things) == 1 and measured == set(things[0].tables):
        yield judged(True, "table", f"the SQL measures only {name}")
    elif clause.mode == "exclude" and clause.verb is not None and not rest and not read:
        yield judged(True, "table", f"the SQL does not read {name}")
    elif clause.verb is not None and not rest and read and _only_says_it_counts(clause):
        yield judged(True, "table", f"the SQL reads {name}")


def _is_another_stream(things: list[Mention], clause: Clause, context: Context) -> bool:
    """If no gift card is read, no "prepaid gift card" is, whatever "prepaid" means."""
    is_subject = len(things) == 1 and clause.word(things[0].end) in english.AUXILIARIES
    if not (is_subject and clause.passive and clause.mode == "exclude"):
        return False
    read = context.effects.relations
    related = ancestors(context.project, read) | {
        each for each in things[0].tables if ancestors(context.project, frozenset([each])) & read
    }
    # With no keys declared, only a column's name shows that the rows point at that table.
    noun = clause.tokens[things[0].end - 1].root
    tables = filter(None, map(context.project.relations.get, read))
    is_linked = any(noun in content(column.name) for each in tables for column in each.columns)
    return not is_linked and related.isdisjoint(things[0].tables)


def _only_says_it_counts(clause: Clause) -> bool:
    is_narrowed = clause.negators or clause.says("all|with an?|with any")
    return clause.mode in ("include", "describe") and not is_narrowed
