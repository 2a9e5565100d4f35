"""Scores every candidate, and keeps the best reading of each phrase."""

from bioground.phenotypes.notes.extractor import Chosen, Extractor
from bioground.phenotypes.notes.matching import Match
from bioground.phenotypes.notes.status import NORMAL
from bioground.phenotypes.notes.tokens import Tokens
from bioground.phenotypes.scoring.candidates import Candidate, Proposer
from bioground.phenotypes.scoring.laboratory import find_laboratory_values, load_analytes
from bioground.phenotypes.scoring.measurements import find_measurements
from bioground.phenotypes.scoring.network import Network, load_network
from bioground.reference import Reference

# A name that is spelt out needs less: whether it is labelled depends much on a corpus's habits.
_LEAST_LISTED, _LEAST_ALIGNED, _LEAST_NESTED = 0.2, 0.45, 0.7
_MEASURED_CONFIDENCE = 0.9  # set by judgement: the labelled corpora seldom mark measurements


class ScoredExtractor(Extractor):
    def __init__(
        self, reference: Reference, min_confidence: float | None = None, network: Network | None = None
    ) -> None:
        super().__init__(reference)
        self._proposer = Proposer(reference, self._is_below)
        self._analytes: dict[str, int] = load_analytes(reference)["terms"]
        self._network, self._least = network or load_network(), min_confidence

    def candidates(self, tokens: Tokens) -> list[Candidate]:
        outer, inner, _ = super().choose(tokens, nested=True)
        return self._proposer.propose(tokens, outer, inner)

    def choose(self, tokens: Tokens, nested: bool) -> Chosen:
        found = self.candidates(tokens)
        chances = self._network.chances([features for _, features in found])
        scored = [(chance, c.match, "outer" in c.features) for chance, c in zip(chances, found, strict=True)]
        measured = [*find_measurements(tokens, self._ontology), *find_laboratory_values(tokens, self._analytes)]
        scored += [(_MEASURED_CONFIDENCE, match, True) for match in measured]
        confidence = self._best([item for item in scored if self._passes(*item, tokens)])
        inner = self._inside(found, confidence) if nested else {}
        return Chosen(list(confidence), list(inner), confidence | inner)

    def _best(self, scored: list[tuple[float, Match, bool]]) -> dict[Match, float]:
        """Each item has a chance, a match, and whether the dictionary or a rule gave it."""
        best: dict[Match, float] = {}
        kept: dict[int, list[tuple[Match, bool]]] = {}
        for chance, match, is_listed in sorted(scored, key=lambda item: (-item[0], item[1])):
            rivals = (rival for place in match.places for rival in kept.get(place, ()))
            # Listed matches may share words, as in "short fingers and toes".
            if not any(
                rival.term == match.term or (not (is_listed and listed) and self._clash(match, rival))
                for rival, listed in rivals
            ):
                best[match] = chance
                for place in match.places:
                    kept.setdefault(place, []).append((match, is_listed))
        return best

    def _inside(self, found: list[Candidate], outer: dict[Match, float]) -> dict[Match, float]:
        """The other readings, scored as a corpus that labels nested mentions would."""
        chances = self._network.chances([features | {"nested": 1} for _, features in found])
        return {
            match: chance
            for chance, (match, features) in zip(chances, found, strict=True)
            if match not in outer
            and chance >= self._least_for("aligned" not in features)
            and ("aligned" not in features or chance >= _LEAST_NESTED)
        }

    def _passes(self, chance: float, match: Match, is_listed: bool, tokens: Tokens) -> bool:
        # The scorer has seen no finding that is called normal, as in "hearing is normal", so it cannot veto one.
        if is_listed and self._least is None and any(tokens.plain[place] in NORMAL for place in match.places):
            return True
        return chance >= self._least_for(is_listed)

    def _least_for(self, is_listed: bool) -> float:
        if self._least is not None:
            return self._least
        return _LEAST_LISTED if is_listed else _LEAST_ALIGNED

    def _clash(self, one: Match, other: Match) -> bool:
        """Whether two matches that share a word are readings of one finding."""
        own, others = set(one.places), set(other.places)
        related = self._is_below(one.term, other.term) or self._is_below(other.term, one.term)
        return related or own <= others or others <= own
