"""Mapping and extraction with a language model, which only ever chooses among real terms."""
