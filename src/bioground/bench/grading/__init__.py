"""Turns a raw reply into a verdict, with no model."""
