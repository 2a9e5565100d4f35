"""Maps survey questions to HPO terms, and applies a mapping to answers. See docs/map-method.md."""
