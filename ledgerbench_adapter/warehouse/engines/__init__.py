"""All that is particular to each warehouse."""
