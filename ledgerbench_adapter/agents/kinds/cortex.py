"""`cortex:VIEW`: Snowflake Cortex Analyst, on a semantic view or a staged semantic model."""

import json
import os
import time
from base64 import b64decode, b64encode
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from ledgerbench_adapter.agents.base import Setup, Turn
from ledgerbench_adapter.agents.hosted import HostedAgent, profile_of
from ledgerbench_adapter.agents.replies import read_reply
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.wire import Request, Response

_PATH = "/api/v2/cortex/analyst/message"
# Under the hour that Snowflake allows, and enough for a request with its retries.
_JWT_SECONDS = 3000


class _Block(BaseModel):
    # It is sent back whole in a follow-up.
    model_config = ConfigDict(extra="allow")

    type: str
    text: str | None = None
    statement: str | None = None
    suggestions: list[str] | None = None


class _Message(BaseModel):
    content: list[_Block]


class _Reply(BaseModel):
    message: _Message


class CortexAgent(HostedAgent[list[dict[str, Any]]]):
    options_used = (*HostedAgent.options_used, "parameters")

    def __init__(self, setup: Setup) -> None:
        profile = profile_of(setup, "snowflake")
        account = profile.get("account") or os.environ.get("SNOWFLAKE_ACCOUNT", "")
        host = account and f"{account.replace('_', '-')}.snowflakecomputing.com"
        super().__init__(setup, profile.get("host") or host, "SNOWFLAKE_ACCOUNT")
        source = "semantic_model_file" if setup.argument.startswith("@") else "semantic_view"
        self._fixed = setup.settings.parameters | {source: setup.argument}
        self.parameters = {
            name: json.dumps(value, default=str)
            for name, value in setup.settings.parameters.items()
        }
        has_key = profile.get("private_key") or profile.get("private_key_path")
        self._key_pair = _KeyPair(profile) if has_key else None
        # Beside a client's id, dbt's `token` is a refresh token.
        own = None if profile.get("oauth_client_id") else profile.get("token")
        is_oauth = own and str(profile.get("authenticator")).lower() == "oauth"
        self._token_type = "OAUTH" if is_oauth else "PROGRAMMATIC_ACCESS_TOKEN"
        self._bearer = "" if has_key else self._token(own, "SNOWFLAKE_PAT", "token or key pair")
        self._role = profile.get("role") if has_key or own else None

    def ask(self, request: Request, turn: Turn) -> Response:
        kept, words = self._resume(request.question)
        messages = list(kept or ())
        for earlier in () if kept else request.history:
            # Its roles must alternate, so a turn that has no answer is really asked.
            if earlier.answer:
                messages += [_text("user", earlier.question), _text("analyst", earlier.answer)]
            else:
                self._say(earlier.question, messages, turn)
        response = _read(self._say(words, messages, turn))
        self._keep(request.question, response, messages)
        return response

    def _say(self, words: str, messages: list[dict[str, Any]], turn: Turn) -> list[_Block]:
        """The reply's blocks. Both sides of the turn are added to `messages`."""
        messages.append(_text("user", words))
        reply = self._call(_Reply, "POST", _PATH, turn, self._fixed | {"messages": messages})
        messages.append({"role": "analyst", **reply.message.model_dump(exclude_unset=True)})
        return reply.message.content

    def _authorization(self) -> Mapping[str, str]:
        kind = "KEYPAIR_JWT" if self._key_pair else self._token_type
        return {
            "Authorization": f"Bearer {self._key_pair.sign() if self._key_pair else self._bearer}",
            "X-Snowflake-Authorization-Token-Type": kind,
            **({"X-Snowflake-Role": self._role} if self._role else {}),
        }


def _text(role: str, words: str) -> dict[str, Any]:
    return {"role": role, "content": [{"type": "text", "text": words}]}


def _read(blocks: list[_Block]) -> Response:
    texts = [block.text for block in blocks if block.type == "text" and block.text]
    if queries := [block.statement for block in blocks if block.type == "sql" and block.statement]:
        # It does not run its query, so its words hold no figure, only how it took the question.
        return Response(action="answer", sql=queries[-1], assumptions=tuple(texts))
    offered = [f"- {each}" for block in blocks for each in block.suggestions or ()]
    # Questions are suggested with a refusal too, so only the words tell which this is.
    return read_reply("\n\n".join([*texts, "\n".join(offered)]))


class _KeyPair:
    """Signs Snowflake's short-lived tokens. Both libraries come with dbt-snowflake."""

    def __init__(self, profile: Mapping[str, Any]) -> None:
        from cryptography.hazmat.primitives import serialization as keys

        passphrase = (profile.get("private_key_passphrase") or "").encode() or None
        try:
            text = profile.get("private_key")
            content = text.encode() if text else Path(profile["private_key_path"]).read_bytes()
            self._key: Any = (
                keys.load_pem_private_key(content, passphrase)
                if b"-----BEGIN" in content
                else keys.load_der_private_key(b64decode(content), passphrase)
            )
        except (OSError, TypeError, ValueError) as error:
            raise InputError(
                "--agent cortex: the dbt target's private key cannot be read. "
                "Check it and its passphrase with `dbt debug`."
            ) from error
        public = self._key.public_key().public_bytes(
            keys.Encoding.DER, keys.PublicFormat.SubjectPublicKeyInfo
        )
        self._fingerprint = b64encode(sha256(public).digest()).decode()
        # The account goes without its region and cloud.
        self._user = f"{profile['account'].partition('.')[0]}.{profile['user']}".upper()

    def sign(self) -> str:
        import jwt

        now = int(time.time())
        claims = {"iss": f"{self._user}.SHA256:{self._fingerprint}", "sub": self._user}
        return jwt.encode(claims | {"iat": now, "exp": now + _JWT_SECONDS}, self._key, "RS256")
