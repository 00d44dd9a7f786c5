"""The months in English. `calendar` and `strftime` follow the machine's locale."""

MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
MONTH_PATTERN = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
"""A month's name or its abbreviation, in lower case."""
_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTH_NAMES, 1)}


def month_number(name: str) -> int:
    """For a match of `MONTH_PATTERN`."""
    return _NUMBERS[name[:3]]
