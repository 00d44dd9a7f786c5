"""The months in English. `calendar` and `strftime` follow the machine's locale."""

MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
