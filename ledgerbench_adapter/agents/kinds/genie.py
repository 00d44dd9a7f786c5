"""`genie:SPACE`: a Databricks Genie space. Each question has a conversation of its own."""

import json
import logging
import os
import re
from collections.abc import Mapping
from itertools import pairwise
from urllib.parse import quote

import sqlglot
from pydantic import AliasChoices, BaseModel, Field
from sqlglot import exp
from sqlglot.errors import SqlglotError

from ledgerbench_adapter.agents.base import CONNECT_SECONDS, Setup, Turn, with_retries
from ledgerbench_adapter.agents.failures import AgentFault, TransportFault
from ledgerbench_adapter.agents.hosted import HostedAgent, profile_of
from ledgerbench_adapter.agents.replies import read_reply
from ledgerbench_adapter.agents.web import pause_before_poll
from ledgerbench_adapter.formats.wire import Request, Response

_log = logging.getLogger("ledgerbench_adapter")
# We run the query ourselves, so a result that has expired is no loss.
_ANSWERED = ("COMPLETED", "QUERY_RESULT_EXPIRED")
_ENDED = (*_ANSWERED, "FAILED", "CANCELLED")
# What Genie itself wrote wrongly. Any other type of error is an outage.
_OWN_ERROR = re.compile(
    r"SQL_EXECUTION|INVALID_(SQL|TABLE|FUNCTION|CERTIFIED|CHAT)|(GENERATED|MISSING)_SQL|FUNCTION_"
    r"|ILLEGAL_PARAMETER|CONTENT_FILTER|CONTEXT_EXCEEDED|MAX_TOKEN|TOO_LONG"
)
_LASTING_ERROR = re.compile(r"WAREHOUSE_|TABLES|DEPLOYMENT")


class _Parameter(BaseModel):
    keyword: str
    value: str | None = None
    sql_type: str | None = None


class _Query(BaseModel):
    query: str | None = None
    description: str | None = None
    parameters: list[_Parameter] | None = None


class _Text(BaseModel):
    content: str | None = None
    purpose: str | None = None


class _Attachment(BaseModel):
    query: _Query | None = None
    text: _Text | None = None


class _Error(BaseModel):
    type: str | None = None
    error: str | None = None


class _Message(BaseModel):
    status: str | None = None
    attachments: list[_Attachment] | None = None
    error: _Error | None = None


class _Sent(BaseModel):
    conversation_id: str
    message_id: str = Field(validation_alias=AliasChoices("message_id", "id"))


class GenieAgent(HostedAgent[str]):
    def __init__(self, setup: Setup) -> None:
        profile = profile_of(setup, "databricks")
        host = profile.get("host") or os.environ.get("DATABRICKS_HOST", "")
        super().__init__(setup, host, "DATABRICKS_HOST")
        self._bearer = self._token(profile.get("token"), "DATABRICKS_TOKEN", "token")
        self._space = f"/api/2.0/genie/spaces/{quote(setup.argument, safe='')}"
        self._undeleted: set[str] = set()

    def ask(self, request: Request, turn: Turn) -> Response:
        return with_retries(lambda: self._converse(request, turn), turn)

    def close(self) -> None:
        # Once one cannot be deleted, the rest would only hold up the exit.
        if not all(map(self._delete, sorted(self._undeleted))):
            _log.warning("Warning: Genie kept %d of our conversations.", len(self._undeleted))
        super().close()

    def _authorization(self) -> Mapping[str, str]:
        return {"Authorization": f"Bearer {self._bearer}"}

    def _converse(self, request: Request, turn: Turn) -> Response:
        conversation, words = self._resume(request.question)
        # Genie cannot be told what it replied, so it is asked each earlier question.
        earlier = [] if conversation else [each.question for each in request.history]
        is_kept = False
        try:
            try:
                for content in (*earlier, words):
                    start = f"{self._space}/start-conversation"
                    path = f"{conversation}/messages" if conversation else start
                    sent = self._call(_Sent, "POST", path, turn, {"content": content})
                    conversation = (
                        f"{self._space}/conversations/{quote(sent.conversation_id, safe='')}"
                    )
                    self._undeleted.add(conversation)
                    message = self._wait(f"{conversation}/messages/{quote(sent.message_id)}", turn)
            except TransportFault as fault:
                # Each call has had its retries. Only a message that failed is asked anew.
                fault.retry = False
                raise
            assert conversation
            response = _read(message, request.dialect)
            is_kept = self._keep(request.question, response, conversation)
            return response
        finally:
            if conversation and not is_kept:
                left = turn.seconds_left()
                self._delete(conversation)
                turn.started += left - turn.seconds_left()

    def _wait(self, path: str, turn: Turn) -> _Message:
        message = _Message()
        try:
            while (message := self._call(_Message, "GET", path, turn)).status not in _ENDED:
                pause_before_poll(turn)
        except AgentFault as fault:
            if message.status == "PENDING_WAREHOUSE":
                raise TransportFault("Genie's warehouse did not start in time") from fault
            raise
        return message

    def _delete(self, conversation: str) -> bool:
        """A space holds only so many. This has its own clock, since the question's may be out."""
        try:
            turn = Turn("", "open", CONNECT_SECONDS, retries=0)
            self._call(_Message, "DELETE", conversation, turn)
        except (AgentFault, TransportFault):
            return False
        self._undeleted.discard(conversation)
        return True


def _read(message: _Message, dialect: str) -> Response:
    if message.status not in _ANSWERED:
        error = message.error or _Error()
        kind = error.type or message.status or ""
        problem = f"Genie failed with {kind}: {error.error or 'no reason given'}"
        if _OWN_ERROR.search(kind):
            raise AgentFault(problem, message.model_dump_json(exclude_none=True))
        raise TransportFault(problem, retry=not _LASTING_ERROR.search(kind))
    attachments = message.attachments or ()
    queries = [each.query for each in attachments if each.query and each.query.query]
    texts = [each.text for each in attachments if each.text and each.text.content]
    summary = [each.content or "" for each in texts if each.purpose != "FOLLOW_UP_QUESTION"]
    if not queries:
        return read_reply("\n\n".join(each.content or "" for each in texts))
    sql = [_bound(each, dialect) for each in queries]
    fields: dict[str, object] = {
        "action": "answer",
        "text": "\n\n".join(summary),
        "assumptions": [each.description for each in queries if each.description],
        **({"queries": sql} if sql[1:] else {"sql": sql[0]}),
    }
    return read_reply(json.dumps(fields))


def _bound(query: _Query, dialect: str) -> str:
    """The query as it was written, with a value in place of each `:name`."""
    sql = query.query or ""
    try:
        values = {each.keyword: _literal(each, dialect) for each in query.parameters or ()}
        tokens = sqlglot.tokenize(sql, read="databricks")
    except SqlglotError:
        # It fails when it is run, with the warehouse's own reason.
        return sql
    for colon, name in reversed(list(pairwise(tokens))):
        # `column:name` reads a field of JSON.
        is_path = re.match(r"[\w`\])]", sql[max(colon.start - 1, 0)])
        if sql[colon.start : name.end + 1] == f":{name.text}" and not is_path:
            value = values.get(name.text, f":{name.text}")
            sql = sql[: colon.start] + value + sql[name.end + 1 :]
    return sql


def _literal(parameter: _Parameter, dialect: str) -> str:
    if parameter.value is None:
        return "NULL"
    text = exp.Literal.string(parameter.value)
    kind = exp.DataType.build(parameter.sql_type or "STRING", dialect="databricks", udt=True)
    if kind.is_type(*exp.DataType.NUMERIC_TYPES) and re.fullmatch(r"\d+(\.\d+)?", parameter.value):
        return parameter.value
    return (text if kind.is_type(*exp.DataType.TEXT_TYPES) else exp.cast(text, kind)).sql(dialect)
