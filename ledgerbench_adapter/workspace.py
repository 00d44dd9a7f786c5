"""A built dbt project, opened together with its warehouse."""
