"""`ledgerbench-dbt review`."""

import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from ledgerbench_adapter.cli.options import config_option, options_of, settings_from
from ledgerbench_adapter.cli.output import print_run, print_text, progress_bar
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.settings import ProjectSettings, SelectionSettings, Settings

if TYPE_CHECKING:
    from ledgerbench_adapter.formats.suite import Item, Review
    from ledgerbench_adapter.review import Reviewer

_ACTIONS = ("approve", "edit", "reject", "skip", "quit")
_PROMPT = "[a]pprove, [e]dit, [r]eject, [s]kip, [q]uit: "


@click.command(short_help="Approve, edit or reject questions, or overrule a verdict.")
@click.option("--list", "lists", is_flag=True, help="Print each question with its id and status.")
@click.option("--approve", multiple=True, metavar="ID", help="Approve one. May be repeated.")
@click.option("--reject", multiple=True, metavar="ID", help="Never ask it. May be repeated.")
@click.option("--edit", multiple=True, metavar="ID", help="Approve it, worded as --question.")
@click.option("--question", multiple=True, metavar="TEXT", help="The new wording, for --edit.")
@click.option("--forget", multiple=True, metavar="ID", help="Remove a decision. May be repeated.")
@click.option("--overrule", nargs=2, metavar="RUN ID", help="Reverse the verdict on a reply.")
@click.option("--as", "verdict", type=click.Choice(["right", "wrong"]), help="For --overrule.")
@click.option("--reason", metavar="TEXT", help="Why, for --overrule.")
@click.option("--book", type=click.Choice(["closed", "open"]), help="Which reply to overrule.")
@click.option("--repeat", type=int, metavar="N", help="Which reply to overrule, from 1.")
@options_of(SelectionSettings, ProjectSettings)
@config_option
def review(lists: bool, **flags: Any) -> None:
    """Go through the generated questions that have no decision yet, or decide by flags.

    Decisions are saved in ledgerbench_reviews.yml, in the project's folder.

    \b
    Examples:
      ledgerbench-dbt review --select trap:refusal
      ledgerbench-dbt review --edit ID --question 'How many loans did we make in May 2025?'
      ledgerbench-dbt review --overrule RUN ID --as right --reason 'Finance rounds it so.'
    """
    from ledgerbench_adapter.formats.files import read_rulings
    from ledgerbench_adapter.opening import open_project
    from ledgerbench_adapter.review import Reviewer

    wordings = flags.pop("question")
    named = {flag: flags.pop(flag) for flag in ("approve", "reject", "edit", "forget")}
    if len(wordings) != len(named["edit"]):
        raise InputError("Give each --edit ID one --question TEXT.")
    ruling = {name: flags.pop(name) for name in ("overrule", "verdict", "reason", "book", "repeat")}
    settings = settings_from(flags)
    if any(each is not None for each in ruling.values()):
        if lists or any(named.values()):
            raise InputError("--overrule is about a reply. Decide on questions in another command.")
        _overrule(settings, **ruling)
        return
    with open_project(settings) as workspace:
        with progress_bar() as progress:
            progress("Writing questions", 0, None)
            reviewer = Reviewer(workspace, settings)
        # Gathered now, so that a long review does not hold the warehouse and lock dbt out.
        facts = {} if lists or any(named.values()) else _pending_facts(reviewer)
    if any(named.values()):
        _decide_by_flags(reviewer, named, wordings)
    if lists:
        for item in reviewer.items:
            question = reviewer.reviews.worded(item).question
            print_text(f"{reviewer.status(item):<8}  {item.id}  {question}")
        for key, each in read_rulings(reviewer.path).items():
            print_text(f"{each.verdict:<8}  {key}  {each.reason}")
    try:
        _go_through(reviewer, facts)
    except (EOFError, KeyboardInterrupt):
        print_text("")
    _print_totals(reviewer)


def _overrule(
    settings: Settings,
    overrule: tuple[str, str] | None,
    verdict: Literal["right", "wrong"] | None,
    reason: str | None,
    book: str | None,
    repeat: int | None,
) -> None:
    from ledgerbench_adapter import review
    from ledgerbench_adapter.formats.suite import Ruling

    if not (overrule and verdict and reason and reason.strip()):
        raise InputError("A ruling takes --overrule RUN ID, --as right or wrong, and a --reason.")
    folder, item_id = overrule
    ruling = Ruling(verdict=verdict, reason=reason)
    key, run = review.overrule(Path(folder), item_id, ruling, settings, book, repeat)
    print_run(run)
    print_text(f"\nThe ruling is saved. `ledgerbench-dbt review --forget {key}` removes it.")


def _pending_facts(reviewer: "Reviewer") -> "dict[Item, list[tuple[str, str]]]":
    pending = (item for item in reviewer.items if reviewer.status(item) == "pending")
    return {item: reviewer.facts(item) for item in pending}


def _decide_by_flags(
    reviewer: "Reviewer", named: dict[str, tuple[str, ...]], wordings: tuple[str, ...]
) -> None:
    """All of them are saved, or none."""
    decided: list[Any] = [{reviewer.key_of(name): None} for name in named["forget"]]
    decided += [reviewer.decision(reviewer.find(name), "approved") for name in named["approve"]]
    decided += [reviewer.decision(reviewer.find(name), "rejected") for name in named["reject"]]
    for name, wording in zip(named["edit"], wordings, strict=True):
        decided.append(reviewer.decision(reviewer.find(name), "edited", wording))
    changes: dict[str, Review | None] = {}
    for key, change in (pair for each in decided for pair in each.items()):
        if changes.setdefault(key, change) != change:
            raise InputError(f"'{key}' is given two different decisions. Keep one.")
    reviewer.save(changes)


def _go_through(reviewer: "Reviewer", pending: "dict[Item, list[tuple[str, str]]]") -> None:
    for number, (item, facts) in enumerate(pending.items(), start=1):
        print_text(f"\n[{number}/{len(pending)}] {item.id}\n\n  {item.question}\n")
        for label, text in facts:
            print_text(f"  {label:<9}" + text.replace("\n", "\n" + " " * 11))
        print_text("")
        while (action := _read_action()) == "edit":
            if _edit(reviewer, item):
                break
        if action == "quit":
            return
        if action in ("approve", "reject"):
            reviewer.save(
                reviewer.decision(item, "approved" if action == "approve" else "rejected")
            )


def _read_action() -> str:
    while True:
        click.echo(_PROMPT, nl=False)
        typed = (click.getchar() if sys.stdin.isatty() else input()).strip().lower()
        action = next((each for each in _ACTIONS if typed in (each, each[0])), None)
        print_text(action or "press a, e, r, s or q")
        if action:
            return action


def _edit(reviewer: "Reviewer", item: "Item") -> bool:
    wording = _read_line("New wording (empty to go back): ", item.question)
    if not wording.strip():
        return False
    try:
        decision = reviewer.decision(item, "edited", wording)
    except InputError as error:
        print_text(f"Not saved: {error}")
        # Piped keys were written for an edit that succeeds, and would land on the wrong questions.
        if not sys.stdin.isatty():
            raise EOFError from error
        return False
    reviewer.save(decision)
    return True


def _read_line(prompt: str, draft: str) -> str:
    """On a terminal, the line starts out as `draft`."""
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline

            readline.set_startup_hook(lambda: readline.insert_text(draft))
            try:
                return input(prompt)
            finally:
                readline.set_startup_hook(None)
    return input(prompt)


def _print_totals(reviewer: "Reviewer") -> None:
    if orphans := reviewer.orphans():
        print_text("\nNo longer generated. These decisions are kept until you --forget them:")
        for key, orphan in orphans.items():
            print_text(f"{orphan.decision:<8}  {key}  {orphan.question}")
    counts = Counter(map(reviewer.status, reviewer.items))
    states = ("approved", "edited", "rejected", "pending")
    saved = f" Decisions are in {reviewer.path}" if reviewer.path.exists() else ""
    print_text(f"\n{', '.join(f'{counts[state]} {state}' for state in states)}.{saved}")
