"""Addresses and headers, and the secrets in them."""

import pytest

from ledgerbench_adapter.agents.web import expand_headers, split_secrets
from ledgerbench_adapter.errors import InputError


def test_an_address_is_parted_from_its_secrets():
    address, secrets = split_secrets("https://me:p%40ss@localhost:8/ask?api_key=a%2Bb&v=2")
    assert address == "https://localhost:8/ask"
    assert set(secrets) == {"p%40ss", "p@ss", "bWU6cEBzcw==", "a%2Bb", "a+b"}


def test_headers_take_variables_once_and_give_up_their_secrets(monkeypatch):
    monkeypatch.setenv("TOKEN", "t0k$HOME\n")
    headers, secrets = expand_headers(
        {
            "Authorization": "Bearer ${TOKEN}",
            "X-Copy": "$TOKEN",
            "X-Price": "$$5",
            "X-Id": "a1-b2-c3",
        }
    )
    assert list(headers.values()) == ["Bearer t0k$HOME", "t0k$HOME", "$5", "a1-b2-c3"]
    assert set(secrets) == {"Bearer t0k$HOME", "t0k$HOME", "a1-b2-c3"}


def test_a_setting_that_may_appear_in_sql_is_no_secret():
    headers = {"X-Version": "2", "X-Schema": "analytics", "X-Day": "2024-01-01", "X-Key": "plain"}
    assert expand_headers(headers)[1] == ("plain",)


@pytest.mark.parametrize(
    ("headers", "problem"),
    [
        ({"X-Key": "${NOT_SET_ANYWHERE}"}, "NOT_SET_ANYWHERE is not set"),
        ({"X-Key": "hush\nhush"}, "line break"),
        ({"Bearer hush": ""}, "name is not valid"),
    ],
)
def test_a_bad_header_is_refused_without_being_shown(headers, problem):
    with pytest.raises(InputError, match=problem) as raised:
        expand_headers(headers)
    assert "hush" not in str(raised.value)
