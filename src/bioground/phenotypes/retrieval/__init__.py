"""How alike a phrase is to each of HPO's phenotypes, by its words and by its meaning."""

from bioground.phenotypes.retrieval.lexicon import Lexicon, load_lexicon
from bioground.phenotypes.retrieval.space import Space, open_space

__all__ = ["Lexicon", "Space", "load_lexicon", "open_space"]
