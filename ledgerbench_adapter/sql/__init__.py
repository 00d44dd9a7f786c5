"""Static analysis of SQL against a project."""
