"""The environment of an agent's process: ours, less what opens the warehouse."""

import os
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Environment:
    withheld: frozenset[str] = frozenset()

    def variables(self) -> dict[str, str]:
        return {name: value for name, value in os.environ.items() if name not in self.withheld}

    def hint(self, log: str) -> str:
        """To follow the news of a crash. A log need not name the variable that was missed."""
        names = sorted(self.withheld.intersection(re.findall(r"\w+", log)) or self.withheld)
        if not names:
            return ""
        return (
            f" (withheld, to protect the warehouse: {', '.join(names)}; "
            f"if it is needed, pass --agent-env {names[0] if len(names) == 1 else 'NAME'})"
        )


INHERITED = Environment()
