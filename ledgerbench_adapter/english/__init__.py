"""English as agents and analysts write it: words, numbers and periods."""
