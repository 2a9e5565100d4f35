"""A module for each domain. Each lists its kinds of problem in `KINDS`."""
