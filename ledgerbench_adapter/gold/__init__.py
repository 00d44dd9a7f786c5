"""The right answer to a recipe, and the wrong ones that an analyst might give."""

from ledgerbench_adapter.gold.source import GoldSource

__all__ = ["GoldSource"]
