"""One pure grader per axis."""
