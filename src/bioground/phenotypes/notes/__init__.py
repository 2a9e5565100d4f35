"""Find HPO phenotypes in clinical text with a dictionary. See docs/extract-method.md."""

from bioground.phenotypes.notes.dictionary import Dictionary, load_dictionary
from bioground.phenotypes.notes.extractor import Extractor
from bioground.phenotypes.notes.normalise import word_key
from bioground.phenotypes.notes.tokens import phrase_keys

__all__ = ["Dictionary", "Extractor", "load_dictionary", "phrase_keys", "word_key"]
