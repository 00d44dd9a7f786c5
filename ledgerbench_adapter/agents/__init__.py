"""The agents under test, and what they are shown."""
