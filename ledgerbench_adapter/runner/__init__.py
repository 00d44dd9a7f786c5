"""Asking questions, and keeping the record of a run."""
