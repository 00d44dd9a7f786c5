"""The words that a project gives its tables, columns and values."""
