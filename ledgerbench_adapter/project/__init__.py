"""From dbt's artifacts to relations, keys and metrics."""
