"""Speed benchmarks. Each module here is one; what they share is in `support`."""
