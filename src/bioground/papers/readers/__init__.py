"""A reader for each format. Each gives the blocks of a paper, in reading order."""
