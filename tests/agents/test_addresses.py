from ledgerbench_adapter.agents.web import split_secrets


def test_an_address_is_parted_from_its_secrets():
    address, secrets = split_secrets("https://me:p%40ss@localhost:8/ask?api_key=a%2Bb&v=2")
    assert address == "https://localhost:8/ask"
    assert set(secrets) == {"p%40ss", "p@ss", "bWU6cEBzcw==", "a%2Bb", "a+b"}
