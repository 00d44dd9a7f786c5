"""Faithfulness: is what the agent says about its SQL true of that SQL?"""

from ledgerbench_adapter.grading.faithfulness.grade import grade_faithfulness

__all__ = ["grade_faithfulness"]
