"""The definitional axis: is the answer equal to gold, and if not, why?"""

from ledgerbench_adapter.grading.definitional.grade import grade_definitional

__all__ = ["grade_definitional"]
