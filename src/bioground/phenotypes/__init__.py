"""Text to HPO terms."""
