"""What an agent is shown: the schema, the rulebook, and excerpts of both."""
