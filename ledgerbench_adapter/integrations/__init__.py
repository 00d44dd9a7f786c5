"""Other systems: dbt Cloud, Airflow and the tables that hold published runs."""
