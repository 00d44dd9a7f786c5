"""The inside of a `python:` agent's process. It imports nothing heavy, to start quickly."""
