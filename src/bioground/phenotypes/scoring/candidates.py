"""Every reading of a passage that is worth scoring, with the features that the scorer sees."""

import math
from collections.abc import Callable
from typing import NamedTuple

from bioground.phenotypes.notes.cues import mark
from bioground.phenotypes.notes.matching import Match
from bioground.phenotypes.notes.shapes import Fit
from bioground.phenotypes.notes.tokens import Tokens
from bioground.phenotypes.retrieval.usage import load_usage
from bioground.phenotypes.scoring.aligning import Aligner, Alignment, Phrase
from bioground.reference import Reference

Features = dict[str, float]

_USAGE = ("annotations", "annotations_below", "descendants", "ancestors", "category")
_KIND_NAMES = {"a": "site", "s": "site", "j": "adjective", "x": "noun", "p": "position"}


class Candidate(NamedTuple):
    match: Match
    features: Features


class Proposer:
    def __init__(self, reference: Reference, is_below: Callable[[int, int], bool]) -> None:
        self._aligner, self._is_below = Aligner(reference), is_below
        usage = load_usage(reference)
        self._usage = {name: usage[name].tolist() for name in _USAGE}

    def propose(self, tokens: Tokens, outer: list[Match], inner: list[Match]) -> list[Candidate]:
        """The dictionary's matches, `outer` and `inner`, and the names that each phrase nearly spells."""
        holders: dict[int, list[Match]] = {}
        for match in outer:
            for place in match.places:
                holders.setdefault(place, []).append(match)
        listed = {(place, match.term) for match in (*outer, *inner) for place in match.places}
        phrases = list(self._aligner.phrases(tokens, mark(tokens, outer)))
        phrase_at = {place: phrase for phrase in phrases for place in phrase.places}
        found = [
            Candidate(match, {role: 1, f"fit_{match.fit.name.lower()}": 1})
            for role, matches in (("outer", outer), ("inner", inner))
            for match in matches
        ]
        for phrase in phrases:
            nearest = self._aligner.nearest(phrase, tokens.kinds)
            best = max((alignment.merit for alignment in nearest.values()), default=0)
            for order, (term, alignment) in enumerate(nearest.items()):
                if not any((place, term) in listed for place in alignment.places):
                    standing = {"order": order / 4, "behind": best - alignment.merit}
                    found.append(Candidate(Match(alignment.places, term, Fit.LOOSE), standing | self._of(alignment)))
        for match, features in found:
            features |= {name: values[match.term] for name, values in self._usage.items()}
            features |= self._of_words(match, tokens, phrase_at.get(match.places[-1]), holders)
            features |= self._of_rivals(match, holders)
        return found

    def _of(self, alignment: Alignment) -> Features:
        rarity, kinds = self._aligner.rarity, self._aligner.kinds
        features = {
            "aligned": 1,
            "said": alignment.said,
            "implied": alignment.implied,
            "weakest": alignment.weakest,
            "weight": alignment.weight / 15,
            "whole": float(not alignment.missing),
        }
        for key in alignment.missing:
            name = f"missing_{_KIND_NAMES.get(kinds[key], 'other')}"
            features[name] = features.get(name, 0) + rarity[key] / 6
        return features

    def _of_words(
        self, match: Match, tokens: Tokens, phrase: Phrase | None, holders: dict[int, list[Match]]
    ) -> Features:
        places, rarity_of = match.places, self._aligner.lexicon.rarity_of
        first, last = places[0], places[-1]
        features = {
            "words": math.log(len(places)),
            "lone": float(len(places) == 1),
            "rarest": max(rarity_of(tokens.keys[place]) for place in places) / 10,
            "gaps": math.log(last - first + 2 - len(places)),
            "before_noun": float(tokens.kinds[last + 1 : last + 2] in ("x", "a", "s")),
            "before_preposition": float(tokens.kinds[last + 1 : last + 2] == "o"),
        }
        features |= {f"has_{_KIND_NAMES.get(tokens.kinds[place], 'other')}": 1 for place in places}
        for place in phrase.places if phrase else ():
            if place not in places and place not in holders:
                where = "skipped" if first < place < last else "beside" if first - 2 < place < last + 2 else "left"
                name = f"{where}_{_KIND_NAMES.get(tokens.kinds[place], 'other')}"
                features[name] = max(features.get(name, 0), rarity_of(tokens.keys[place]) / 8)
        return features

    def _of_rivals(self, match: Match, holders: dict[int, list[Match]]) -> Features:
        """How it stands to the dictionary's other matches of the same words."""
        taken = [[rival for rival in holders.get(place, ()) if rival != match] for place in match.places]
        features = {"taken": sum(map(bool, taken)) / len(taken)}
        for rival in {rival for rivals in taken for rival in rivals}:
            narrower, broader = self._is_below(match.term, rival.term), self._is_below(rival.term, match.term)
            features["narrower" if narrower else "broader" if broader else "unrelated"] = 1
            if set(match.places) > set(rival.places):
                features["extends"] = 1
        return features
