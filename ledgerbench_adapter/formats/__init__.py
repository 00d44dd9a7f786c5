"""Every file and wire format, as pydantic models."""
