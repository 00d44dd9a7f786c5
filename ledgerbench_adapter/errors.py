"""The errors that reach a user, each with its exit status."""

from collections.abc import Iterable
from difflib import get_close_matches


class LedgerbenchError(Exception):
    """A failure whose message is written for the user: what went wrong, where, and the fix."""

    exit_status = 2


class InputError(LedgerbenchError):
    """Bad usage, or a bad file or project."""


class NothingToAskError(LedgerbenchError):
    """A change touches no question. The command has no work, which is no failure."""

    exit_status = 0


class UnreachableError(LedgerbenchError):
    """The warehouse or a service could not be reached, so trying again may help."""

    exit_status = 3


class QueryError(LedgerbenchError):
    """One query was refused, failed or ran past a limit. The warehouse itself is fine."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" for the closest choice, or "" when none is close."""
    close = get_close_matches(word, list(choices), n=1)
    return f" Did you mean '{close[0]}'?" if close else ""
