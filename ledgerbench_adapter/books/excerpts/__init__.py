"""For a project too large for a prompt, the part that goes with each question."""
