"""Scores, gates and everything drawn from a run."""
