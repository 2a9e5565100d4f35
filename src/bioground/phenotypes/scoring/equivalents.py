"""Which words may stand for each other, mined from names of one term that differ in a single word."""

from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

from bioground.phenotypes.notes.words import read_word
from bioground.phenotypes.retrieval import lexicon as lexicon_module
from bioground.phenotypes.retrieval.lexicon import Lexicon
from bioground.reference import Reference
from bioground.reference.index import Part

_MOST_FOR_A_WORD = 12
_LEAST_LIKENESS = 0.25


def load_word_facts(reference: Reference, lexicon: Lexicon) -> Part:
    """By key number: `equivalents`, each with a likeness under 1, and the word's letter in `kinds`."""
    recipe = [Path(__file__), *lexicon_module.RECIPE]
    return reference.compiled("equivalents", lambda: _compile(lexicon), "Comparing synonyms", ["ontology"], recipe)


def _compile(lexicon: Lexicon) -> Part:
    names = [frozenset(lexicon.name_keys[name]) for name in range(len(lexicon.name_term))]
    # For each name less one word: the words that complete it, and the terms that they then name.
    frames: dict[frozenset[int], dict[int, int]] = defaultdict(dict)
    for keys, term in zip(names, lexicon.name_term.tolist(), strict=True):
        for key in keys if len(keys) > 1 else ():
            frames[keys - {key}].setdefault(key, term)
    same: dict[tuple[int, int], set[int]] = defaultdict(set)
    frames_of = defaultdict(set)
    for number, terms in enumerate(frames.values()):
        keys_of = defaultdict(list)
        for key, term in terms.items():
            keys_of[term].append(key)
            frames_of[key].add(number)
        for term, alike in keys_of.items():
            for pair in combinations(sorted(alike), 2):
                same[pair].add(term)
    fillers = list(frames.values())
    found: dict[int, Counter[int]] = defaultdict(Counter)
    for (one, other), agreeing in same.items():
        differing = sum(fillers[frame][one] != fillers[frame][other] for frame in frames_of[one] & frames_of[other])
        percent = round(95 * len(agreeing) / (len(agreeing) + differing + 1))
        if percent >= 100 * _LEAST_LIKENESS:
            found[one][other] = found[other][one] = percent
    return {
        "equivalents": {
            key: [(other, percent / 100) for other, percent in alike.most_common(_MOST_FOR_A_WORD)]
            for key, alike in found.items()
        },
        "kinds": "".join(read_word(word).kind for word in lexicon.key_words),
    }
