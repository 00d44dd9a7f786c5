"""The inside of a `python:` agent's process. It imports nothing heavy, so that it starts quickly."""
