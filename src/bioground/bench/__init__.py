"""Studies: run, grade, and report. See docs/bench.md."""
