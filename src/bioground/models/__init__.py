"""The one door to language and embedding models."""
