"""Long runs of `extract` and `rank`: in chunks, on many cores or machines, and resumable."""
