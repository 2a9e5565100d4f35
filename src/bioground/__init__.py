"""Clinical text to HPO terms to ranked genes."""
