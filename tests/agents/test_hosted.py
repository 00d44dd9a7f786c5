"""Cortex Analyst and Genie, against servers that follow their published protocols."""

from base64 import b64encode
from contextlib import closing, contextmanager
from hashlib import sha256
from types import SimpleNamespace

import jwt
import pytest
from cryptography.hazmat.primitives import serialization as keys
from cryptography.hazmat.primitives.asymmetric import rsa

from ledgerbench_adapter.agents import base
from ledgerbench_adapter.agents.failures import AccessDenied, AgentFault, TransportFault
from ledgerbench_adapter.agents.registry import make_agent, with_agent_defaults
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.suite import Exchange
from ledgerbench_adapter.settings import Settings
from tests.agents.asking import ask, new_turn, request
from tests.loopback import serve

SQL = "select count(*) from loans"
QUESTION = "What was our margin?"
ASKS = "Do you mean gross margin or net margin?"
REFUSES = "I can't answer that, because there is no data on pollen."
TOLD = 'By "margin" I mean: net margin.'
SPACE = "/api/2.0/genie/spaces/s1"


@pytest.fixture(autouse=True)
def variables(monkeypatch):
    monkeypatch.setattr(base, "BACKOFF", lambda _: 0)
    for name in ("SNOWFLAKE_ACCOUNT", "DATABRICKS_HOST"):
        monkeypatch.delenv(name, raising=False)
    for name in ("SNOWFLAKE_PAT", "DATABRICKS_TOKEN"):
        monkeypatch.setenv(name, "from-a-variable")


def workspace(**fields):
    profile = SimpleNamespace(credentials=SimpleNamespace(**fields))
    return SimpleNamespace(target=SimpleNamespace(profile=profile))


@contextmanager
def service(spec, *replies, target=None, **options):
    """`replies` are Cortex's, or Genie's to each poll. The last is given from then on."""
    replies = list(replies)

    def respond(call):
        if call.path.startswith(SPACE) and call.method != "GET":
            return {"conversation_id": "c1", "message_id": "m1"} if call.body else {}
        return replies.pop(0) if replies[1:] else replies[0]

    with (
        serve(respond) as server,
        closing(make_agent(spec, Settings(base_url=server.url, **options), target)) as agent,
    ):
        yield agent, server.calls


def cortex(text, **block):
    blocks = [{"type": "text", "text": text}, *({"type": k, **v} for k, v in block.items())]
    return {"message": {"role": "analyst", "content": blocks}, "request_id": "r1"}


def genie(*attachments):
    return {"status": "COMPLETED", "attachments": list(attachments)}


def failed(kind):
    return {"status": "FAILED", "error": {"type": kind, "error": "it went wrong"}}


CORTEX_ANSWER = cortex("I count every loan.", sql={"statement": SQL})
GENIE_ANSWER = genie({"query": {"query": SQL, "description": "It counts every loan."}})


@pytest.mark.parametrize(
    ("source", "field"), [("A.B.V", "semantic_view"), ("@A.B.S/m.yaml", "semantic_model_file")]
)
def test_cortex_is_sent_the_question_and_its_query_is_the_answer(source, field):
    options = {"parameters": {"semantic_sql": "disable"}}
    with service(f"cortex:{source}", CORTEX_ANSWER, **options) as (agent, calls):
        response = ask(agent, QUESTION)
    assert (response.sql, response.assumptions) == (SQL, ("I count every loan.",))
    messages = [{"role": "user", "content": [{"type": "text", "text": QUESTION}]}]
    assert calls[0].path == "/api/v2/cortex/analyst/message"
    assert calls[0].body == {field: source, "semantic_sql": "disable", "messages": messages}


@pytest.mark.parametrize(
    ("fields", "token", "kind"),
    [
        ({"token": "own", "authenticator": "oauth"}, "own", "OAUTH"),
        ({"token": "own"}, "own", "PROGRAMMATIC_ACCESS_TOKEN"),
        ({"password": "hush"}, "from-a-variable", "PROGRAMMATIC_ACCESS_TOKEN"),
        ({"token": "r", "oauth_client_id": "c"}, "from-a-variable", "PROGRAMMATIC_ACCESS_TOKEN"),
    ],
)
def test_cortex_takes_the_profiles_token_where_it_serves(fields, token, kind):
    target = workspace(type="snowflake", account="org-acct", **fields)
    with service("cortex:V", CORTEX_ANSWER, target=target) as (agent, calls):
        ask(agent)
    assert calls[0].headers["Authorization"] == f"Bearer {token}"
    assert calls[0].headers["X-Snowflake-Authorization-Token-Type"] == kind
    assert token in agent.secrets


def test_cortex_signs_in_with_the_profiles_key_pair(tmp_path):
    key = rsa.generate_private_key(65537, 2048)
    locked = keys.BestAvailableEncryption(b"hush")
    pem, der = (
        key.private_bytes(form, keys.PrivateFormat.PKCS8, locked)
        for form in (keys.Encoding.PEM, keys.Encoding.DER)
    )
    (tmp_path / "key.p8").write_bytes(pem)
    public = key.public_key().public_bytes(
        keys.Encoding.DER, keys.PublicFormat.SubjectPublicKeyInfo
    )
    user = {"type": "snowflake", "account": "ab12.eu-west-1", "user": "dbt", "role": "READER"}
    for own in (
        {"private_key_path": tmp_path / "key.p8"},
        {"private_key": b64encode(der).decode()},
    ):
        target = workspace(**user, **own, private_key_passphrase="hush")
        with service("cortex:V", CORTEX_ANSWER, target=target) as (agent, calls):
            ask(agent)
        headers = calls[0].headers
        claims = jwt.decode(headers["Authorization"].split()[1], key.public_key(), ["RS256"])
        assert claims["iss"] == f"AB12.DBT.SHA256:{b64encode(sha256(public).digest()).decode()}"
        assert headers["X-Snowflake-Authorization-Token-Type"] == "KEYPAIR_JWT"
        assert headers["X-Snowflake-Role"] == "READER"
        with pytest.raises(InputError, match="passphrase"):
            make_agent("cortex:V", Settings(), workspace(**user, **own))


def test_the_host_is_the_profiles():
    snowflake = workspace(type="snowflake", account="org-my_acct")
    databricks = workspace(type="databricks", host="dbc.example.test", token="own")
    with closing(make_agent("cortex:V", Settings(), snowflake)) as agent:
        assert agent.endpoint == "https://org-my-acct.snowflakecomputing.com"
    with closing(make_agent("genie:s1", Settings(), databricks)) as agent:
        assert (agent.endpoint, agent.secrets) == ("https://dbc.example.test", ("own",))


@pytest.mark.parametrize(
    ("spec", "host", "token"),
    [
        ("cortex:V", "SNOWFLAKE_ACCOUNT", "SNOWFLAKE_PAT"),
        ("genie:s1", "DATABRICKS_HOST", "DATABRICKS_TOKEN"),
    ],
)
def test_what_is_missing_is_named_before_anything_is_sent(monkeypatch, spec, host, token):
    monkeypatch.delenv(token)
    for url, problem in ((None, host), ("https://a.test", token), ("http://a.test", "in clear")):
        with pytest.raises(InputError, match=problem):
            make_agent(spec, Settings(base_url=url))


def test_with_no_query_the_words_are_handed_on():
    suggested = {"suggestions": ["What was net margin?"]}
    with service("cortex:V", cortex(ASKS, suggestions=suggested)) as (agent, _):
        assert ask(agent).text == f"{ASKS}\n\n- What was net margin?"
    reply = genie({"text": {"content": REFUSES}}, {"suggested_questions": {"questions": [ASKS]}})
    with service("genie:s1", reply) as (agent, _):
        assert ask(agent).text == REFUSES


def test_a_follow_up_resends_cortex_its_history():
    asking = cortex(ASKS, suggestions={"suggestions": ["What was net margin?"]})
    with service("cortex:V", asking, CORTEX_ANSWER, follow_up=True) as (agent, calls):
        ask(agent, QUESTION)
        ask(agent, f"{QUESTION}\n\n{TOLD}")
    first, said, second = calls[1].body["messages"]
    assert (first, said) == (calls[0].body["messages"][0], asking["message"])
    assert second["content"][0]["text"] == TOLD


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ((400, {"message": "no such semantic view"}, {}), TransportFault),
        ((401, {}, {}), AccessDenied),
        ((429, {}, {}), TransportFault),
        ("<html>Sign in</html>", TransportFault),
    ],
)
def test_a_service_that_cannot_be_asked_has_not_answered_wrongly(reply, fault):
    for spec in ("cortex:V", "genie:s1"):
        with service(spec, reply) as (agent, _), pytest.raises(fault):
            ask(agent)


def test_genie_is_polled_and_its_conversation_deleted():
    with service("genie:s1", {"status": "ASKING_AI"}, (503, "", {}), GENIE_ANSWER) as (
        agent,
        calls,
    ):
        response = ask(agent, QUESTION)
        assert [f"{call.method} {call.path.removeprefix(SPACE)}" for call in calls] == [
            "POST /start-conversation",
            *["GET /conversations/c1/messages/m1"] * 3,
            "DELETE /conversations/c1",
        ]
    assert calls[0].body == {"content": QUESTION}
    assert calls[0].headers["Authorization"] == "Bearer from-a-variable"
    assert response.sql == SQL
    assert "It counts every loan." in response.assumptions


def test_genies_summary_goes_with_its_query_and_its_offer_does_not():
    offer = {"text": {"content": "Shall I split it by year?", "purpose": "FOLLOW_UP_QUESTION"}}
    reply = genie({"query": {"query": SQL}}, {"text": {"content": "There are 42 loans."}}, offer)
    with service("genie:s1", reply) as (agent, _):
        response = ask(agent)
    assert (response.action, response.sql) == ("answer", SQL)
    assert response.text == "There are 42 loans."


def test_genies_parameters_are_bound_as_values():
    parameters = [
        {"keyword": "name", "value": "O'Neil :n", "sql_type": "STRING"},
        {"keyword": "day", "value": "2024-01-31", "sql_type": "DATE"},
        {"keyword": "n", "value": "5", "sql_type": "INT"},
    ]
    query = "select ':name', doc:name from t where a = :name and b::day>:day limit :n"
    with service("genie:s1", genie({"query": {"query": query, "parameters": parameters}})) as found:
        assert ask(found[0]).sql == (
            "select ':name', doc:name from t where a = 'O''Neil :n' "
            "and b::day>CAST('2024-01-31' AS DATE) limit 5"
        )


def test_genies_conversation_waits_for_a_follow_up_or_the_end_of_the_run():
    asking = genie({"text": {"content": ASKS, "purpose": "FOLLOW_UP_QUESTION"}})
    with service("genie:s1", asking, GENIE_ANSWER, asking, follow_up=True) as (agent, calls):
        for question in (QUESTION, f"{QUESTION}\n\n{TOLD}", QUESTION):
            ask(agent, question)
    assert " ".join(call.method for call in calls) == "POST GET POST GET DELETE POST GET DELETE"
    assert (calls[2].path, calls[2].body) == (
        f"{SPACE}/conversations/c1/messages",
        {"content": TOLD},
    )


@pytest.mark.parametrize(
    ("reply", "fault", "attempts"),
    [
        (failed("RATE_LIMIT_EXCEEDED_GENERIC_EXCEPTION"), TransportFault, 2),
        (failed("WAREHOUSE_NOT_FOUND_EXCEPTION"), TransportFault, 1),
        ({"status": "CANCELLED"}, TransportFault, 2),
        ({"status": "PENDING_WAREHOUSE"}, TransportFault, 1),
        ({"status": "ASKING_AI"}, AgentFault, 1),
        (failed("SQL_EXECUTION_EXCEPTION"), AgentFault, 1),
        (failed("INVALID_SQL_UNKNOWN_TABLE_EXCEPTION"), AgentFault, 1),
    ],
)
def test_each_of_genies_failures_is_an_outage_or_its_own(reply, fault, attempts):
    with service("genie:s1", reply) as (agent, calls), pytest.raises(fault):
        ask(agent, turn=new_turn(timeout_s=1.5, retries=1))
    assert [call.method for call in calls if call.method != "GET"] == ["POST", "DELETE"] * attempts


def test_a_services_defaults_yield_to_the_users_settings():
    settings = with_agent_defaults(Settings(agent="genie:s1", concurrency=4))
    assert (settings.concurrency, settings.timeout, settings.books) == (4, 600, ("open",))
    assert with_agent_defaults(Settings(agent="naive")).timeout == Settings().timeout


HISTORY = (Exchange(question="Loans in May?", answer="Nine."), Exchange(question="And in June?"))


def follow_on(agent):
    return agent.ask(request("And July?").model_copy(update={"history": HISTORY}), new_turn())


def test_cortex_gets_earlier_turns_and_is_asked_those_with_no_answer():
    with service("cortex:V", CORTEX_ANSWER) as (agent, calls):
        assert follow_on(agent).sql == SQL
    messages = calls[-1].body["messages"]
    assert [each["role"] for each in messages] == ["user", "analyst"] * 2 + ["user"]
    said = [each["content"][0]["text"] for each in messages]
    assert said == ["Loans in May?", "Nine.", "And in June?", "I count every loan.", "And July?"]


def test_genie_is_asked_earlier_turns_in_one_conversation():
    with service("genie:s1", genie(), genie(), GENIE_ANSWER) as (agent, calls):
        assert follow_on(agent).sql == SQL
    assert [(c.path.removeprefix(SPACE), c.body["content"]) for c in calls if c.body] == [
        ("/start-conversation", "Loans in May?"),
        ("/conversations/c1/messages", "And in June?"),
        ("/conversations/c1/messages", "And July?"),
    ]
