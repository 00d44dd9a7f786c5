"""Grade an AI analyst against a dbt project."""
