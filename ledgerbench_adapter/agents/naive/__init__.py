"""The baseline agent: it matches keywords to the schema, and knows nothing of the business.

It sees only the request, never reads the rulebook, and says truthfully what its query does.
"""
