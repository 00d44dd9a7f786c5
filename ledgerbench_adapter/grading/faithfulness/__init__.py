"""Faithfulness: is what the agent says about its SQL true of that SQL?

`text` splits a sentence into clauses, `meaning` finds what they name in the `vocabulary`, and
`claims` holds each against the SQL's effects. `grade` turns the findings into a verdict.
"""

from ledgerbench_adapter.grading.faithfulness.grade import grade_faithfulness

__all__ = ["grade_faithfulness"]
