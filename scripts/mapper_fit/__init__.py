"""Parts of fit_mapper.py."""
