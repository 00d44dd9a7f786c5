"""Read-only access to the warehouse."""
