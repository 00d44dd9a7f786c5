"""Stored and wire types, as pydantic models. `files` reads and writes them."""
