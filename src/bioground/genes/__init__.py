"""HPO terms to genes."""
