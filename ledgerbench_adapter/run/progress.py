"""How long work tells its caller where it is."""

from collections.abc import Callable

# Told the stage's name, how much of it is done, and its size where known.
Progress = Callable[[str, int, int | None], None]


def silent(stage: str, done: int, total: int | None) -> None:
    """The progress of a caller that shows none."""
