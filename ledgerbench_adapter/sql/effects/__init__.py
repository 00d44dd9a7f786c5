"""What really constrains a query's result: its measures, their filters and their periods."""

from ledgerbench_adapter.sql.effects.measures import Effects, Measure, analyse_effects

__all__ = ["Effects", "Measure", "analyse_effects"]
