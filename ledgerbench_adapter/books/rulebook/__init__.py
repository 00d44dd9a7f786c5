"""The wording of each part of the rulebook. `books` puts them together."""
