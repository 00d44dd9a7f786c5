"""Read a chat message into the fields of a response.

`markdown` parts it into passages, `action` says whether it answers, asks or refuses, `answer` finds
what it offers as the answer, and `read` picks the query behind that and the claims around it.
"""

from ledgerbench_adapter.messages.read import UnreadableError, read_again, read_message

__all__ = ["UnreadableError", "read_again", "read_message"]
