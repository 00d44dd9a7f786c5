"""Faithfulness: is what the agent says about its query true of that query?

`reading` turns sentences into `claims` and sees no SQL. `checks` holds a claim against a query's
`facts` and sees no English. `grade` weighs the two, for the agent's query and for gold's.
"""

from ledgerbench_adapter.grading.faithfulness.facts import describe_query
from ledgerbench_adapter.grading.faithfulness.grade import grade_faithfulness

__all__ = ["describe_query", "grade_faithfulness"]
