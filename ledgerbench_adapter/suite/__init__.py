"""Questions generated from a project's metadata."""
