"""A sentence as tokens and clauses, before anything is known of what its words name."""
