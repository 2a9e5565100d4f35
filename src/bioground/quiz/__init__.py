"""Question banks, and freshly generated questions."""
