"""One module for each kind of claim, each held against the SQL."""
