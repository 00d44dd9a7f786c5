"""Gold answers, and the mistakes that miss them."""
