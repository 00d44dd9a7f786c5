"""Ambiguity: did the agent ask what the ambiguous term means?"""

from ledgerbench_adapter.grading.ambiguity.grade import grade_ambiguity

__all__ = ["grade_ambiguity"]
