"""Reads papers, and asks them questions."""
