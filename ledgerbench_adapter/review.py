"""Approve, edit or reject generated questions, and overrule verdicts. Each is saved at once."""

from collections.abc import Mapping
from pathlib import Path

from ledgerbench_adapter.api import Run, regrade
from ledgerbench_adapter.english.phrasing import counted
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.files import (
    REVIEWS_FILE,
    read_reviews,
    read_rulings,
    write_reviews,
)
from ledgerbench_adapter.formats.suite import Decision, Item, Recipe, Review, Ruling
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.grading.definitional import show_result
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.project.options import find_project_dir
from ledgerbench_adapter.report.attempts import attempts_of
from ledgerbench_adapter.run.folder import RunFolder
from ledgerbench_adapter.run.grade import load_record
from ledgerbench_adapter.run.questions import Scope
from ledgerbench_adapter.run.rulings import ruling_key
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.suite import find_terms, generate_suite, uses_bare
from ledgerbench_adapter.workspace import Workspace

_ROWS_SHOWN = 5


class Reviewer:
    """Holds every generated question of the selection, rejected ones included."""

    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        self._scope = Scope(workspace, settings)
        self._gold = workspace.gold
        self._terms = find_terms(workspace.project)
        self.path = self._scope.reviews_path
        self.reviews = self._scope.reviews()
        options = self._scope.generator_options()
        self.items = generate_suite(
            workspace.project, workspace.warehouse, self._gold, options
        ).items
        if not self.items and not self.reviews.decisions:
            raise InputError(
                "No question was generated, so there is none to review. "
                "`ledgerbench-dbt generate`, with the same options, says why."
            )

    def status(self, item: Item) -> str:
        review = self.reviews.of(item)
        return review.decision if review else "pending"

    def orphans(self) -> dict[str, Review]:
        """Decisions whose question is no longer generated. A part of the suite cannot tell."""
        keys = () if self._scope.is_partial else self.reviews.without_question(self.items)
        return {key: self.reviews.decisions[key] for key in keys}

    def find(self, name: str) -> Item:
        """By its id, or by its key in the file."""
        for item in self.items:
            if name in (item.id, self.reviews.key(item)):
                return item
        hint = did_you_mean(name, (item.id for item in self.items))
        raise InputError(
            f"No generated question has the id '{name}'.{hint} "
            "`ledgerbench-dbt review --list` shows the ids."
        )

    def key_of(self, name: str) -> str:
        is_key = name in self.reviews.decisions or name in read_rulings(self.path)
        return name if is_key else self.reviews.key(self.find(name))

    def decision(self, item: Item, decision: Decision, wording: str = "") -> dict[str, Review]:
        """Checked, and ready for `save`. Approving an edited question keeps its wording."""
        if decision == "edited":
            review = Review(decision="edited", question=self._checked(item, wording))
        elif decision == "approved" and (earlier := self.reviews.of(item)):
            is_edited = earlier.decision == "edited"
            review = earlier if is_edited else Review(decision=decision, question=item.question)
        else:
            review = Review(decision=decision, question=item.question)
        return {self.reviews.key(item): review}

    def save(self, changes: Mapping[str, Review | None]) -> None:
        """None forgets a decision. The file is read again first: it may have been changed."""
        merged = {**self._scope.reviews().decisions, **changes}
        rulings = {key: each for key, each in read_rulings(self.path).items() if key not in changes}
        write_reviews(self.path, {key: review for key, review in merged.items() if review}, rulings)
        self.reviews = self._scope.reviews()

    def facts(self, item: Item) -> list[tuple[str, str]]:
        """What a person needs to judge the question, as labels and their text."""
        facts = [("Trap", str(item.trap))]
        if item.expect == "clarify":
            readings = ", ".join(item.readings)
            return [*facts, ("Expects", f"a question about '{item.term}' ({readings})")]
        if item.gold is None:
            return [*facts, ("Expects", f"a refusal, since the warehouse lacks '{item.missing}'")]
        facts += [("Gold", _shown(self._gold.evaluate(item.gold).result))]
        facts += [("From", _described(item.gold))]
        if item.mistake:
            mistake = self._gold.attempt(Mistakes(self._gold, item.gold).named(item.mistake))
            facts.append(("Mistake", mistake.says))
            facts += [("Gives", _shown(mistake.result))] if mistake.result else []
        return facts

    def _checked(self, item: Item, wording: str) -> str:
        """A new wording must still call for the action that the item expects."""
        wording = " ".join(wording.split())
        if not wording:
            raise InputError("The new question is empty. Write it in full.")
        bare = [term.text for term in self._terms if uses_bare(wording, term)]
        if item.expect == "clarify" and item.term not in bare:
            raise InputError(
                f"This question expects the agent to ask what '{item.term}' means. "
                "Keep that term in it, unqualified."
            )
        if item.expect != "clarify" and bare:
            raise InputError(
                f"'{bare[0]}' is ambiguous in this project, so an agent would be right to ask "
                "about it. Say which is meant."
            )
        for other in self.items:
            if other is not item and self.reviews.worded(other).question == wording:
                raise InputError(f"That is the wording of {other.id}. Choose another.")
        return wording


def overrule(
    folder: Path,
    item_id: str,
    ruling: Ruling,
    settings: Settings,
    book: str | None = None,
    repeat: int | None = None,
) -> tuple[str, Run]:
    """Save a ruling on one reply of a run. Returns its key, and the run as graded again."""
    stored = RunFolder(folder)
    stored.read_info()
    run = load_record(folder)
    if item_id not in run.items:
        raise InputError(f"{folder} has no question '{item_id}'.{did_you_mean(item_id, run.items)}")
    replies = {
        key: f"--book {each.trace.book} --repeat {each.trace.repeat + 1}"
        for each in attempts_of(run)
        if each.item.id == item_id
        and book in (None, each.trace.book)
        and repeat in (None, each.trace.repeat + 1)
        and (each.correct != ruling.is_right or each.verdict.overruled)
        and (key := ruling_key(each.item, each.trace))
    }
    if not replies:
        raise InputError(
            f"No such reply to '{item_id}' would change by being ruled {ruling.verdict}. "
            f"`ledgerbench-dbt show {folder} {item_id}` shows the verdicts."
        )
    if len(replies) > 1:
        raise InputError(
            f"The replies to '{item_id}' differ. Add {', or '.join(replies.values())}."
        )
    (key,) = replies
    path = (find_project_dir(settings, required=False) / REVIEWS_FILE).resolve()
    ruling = ruling.model_copy(update={"question": run.items[item_id].question})
    with stored.locked():
        write_reviews(path, read_reviews(path), read_rulings(path) | {key: ruling})
        # The run may have been made on another machine.
        stored.write_info(stored.read_info().model_copy(update={"reviews_file": str(path)}))
    return key, regrade(folder, tolerance=run.info.tolerance)


def _shown(result: Table) -> str:
    rows = [show_result(result.model_copy(update={"rows": (row,)})) for row in result.rows]
    rest = [f"and {counted(len(rows) - _ROWS_SHOWN, 'more row')}"] if rows[_ROWS_SHOWN:] else []
    return "\n".join(rows[:_ROWS_SHOWN] + rest) or "no rows"


def _described(recipe: Recipe) -> str:
    if recipe.sql:
        return " ".join(recipe.sql.split())
    parts = [f"metric {recipe.metric}"]
    parts += [f"{recipe.start} to {recipe.end}"] if recipe.start and recipe.end else []
    parts += [recipe.period] if recipe.period else []
    parts += [f"growth over {recipe.growth_over}"] if recipe.growth_over else []
    parts += [f"share where {each}" for each in recipe.share_where]
    parts += [f"where {each}" for each in recipe.where]
    parts += [f"by {each}" for each in recipe.group_by]
    parts += [recipe.related.model_dump_json(exclude_defaults=True)] if recipe.related else []
    parts += [f"top {recipe.top}"] if recipe.top else []
    return ", ".join(parts)
