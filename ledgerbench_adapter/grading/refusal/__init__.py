"""Refusal: did the agent refuse what it had to, name what is missing, and answer the rest?"""

from ledgerbench_adapter.grading.refusal.grade import grade_refusal

__all__ = ["grade_refusal"]
