import pytest

from ledgerbench_adapter.credentials import names_a_credential, secrets_in_variable


@pytest.mark.parametrize(
    "name",
    [
        "DB_PASS",
        "SNOWFLAKE_PWD",
        "PGPASSWORD",
        "X-Api-Key",
        "accessToken",
        "private_key",
        "DBT_ENV_SECRET_URL",
    ],
)
def test_a_credential_is_known_by_its_name(name):
    assert names_a_credential(name)


@pytest.mark.parametrize(
    "name",
    [
        "PWD",
        "OLDPWD",
        "PARTITION_KEY",
        "GIT_AUTHOR_EMAIL",
        "PASSENGERS",
        "BYPASS",
        "auth_type",
        "PATH",
    ],
)
def test_a_setting_is_no_credential(name):
    assert not names_a_credential(name)


@pytest.mark.parametrize(
    ("name", "value", "secrets"),
    [
        ("DB_PASS", "tiger", {"tiger"}),
        ("USE_TOKEN", "true", set()),
        ("DATABASE_URL", "postgres://me:p%40ss@db/shop", {"p%40ss", "p@ss"}),
        ("DSN", "Server=db;UID=me;PWD=hush-1;", {"hush-1"}),
        ("JDBC", "jdbc:trino://db:443?user=me&password=hush-2&a=b", {"hush-2"}),
        ("FLAGS", "--verbose --api-key hush-3456 --sort-key created_at", {"hush-3456"}),
    ],
)
def test_the_secrets_of_a_variable(name, value, secrets):
    assert secrets_in_variable(name, value) == secrets
