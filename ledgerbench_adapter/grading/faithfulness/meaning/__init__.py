"""What a clause's words name in the project, and what the clause does to those rows."""
