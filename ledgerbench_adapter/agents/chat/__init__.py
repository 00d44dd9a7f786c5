"""Chat models behind the vendors' SDKs, for agents and for the judge."""
