"""The right answer to a recipe."""

from ledgerbench_adapter.gold.source import GoldSource

__all__ = ["GoldSource"]
