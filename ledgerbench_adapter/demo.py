"""The bundled company, as a dbt project of its own."""

COMPANY_PARTS = (
    "dbt_project.yml",
    "profiles.yml",
    "analyses",
    "macros",
    "models",
    "seeds",
    "tests/dbt",
)
