"""What speaks for and against each candidate. `weights.json` says how much each feature counts."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from bioground.phenotypes.notes import phrase_keys
from bioground.phenotypes.retrieval.alignment import align
from bioground.phenotypes.retrieval.lexicon import Floats
from bioground.phenotypes.retrieval.usage import load_usage
from bioground.phenotypes.surveys import vocabulary
from bioground.phenotypes.surveys.candidates import Retrieved, Retriever, Terms, nearest

Features = dict[str, Floats]

_VOTERS = 20
_VOTE_SHARPNESS = 15


class FeatureMaker:
    def __init__(self, retriever: Retriever) -> None:
        self._retriever, self._lexicon, self._space = retriever, retriever.lexicon, retriever.space
        self._ontology = retriever.reference.ontology
        self._usage = load_usage(retriever.reference)
        self._section_fit = lru_cache(maxsize=64)(self._fit_to_section)

    def features(self, found: Retrieved) -> tuple[Features, list[str]]:
        """For each candidate; and its name that fits best."""
        reading, views, terms = found.reading, found.views, found.terms
        topic = self._nearest_view(found, views.topic)
        support = " ".join([*views.topic, *reading.glosses, reading.stem, reading.section[:80]])
        words = align(reading.site or reading.topic, support, terms, self._lexicon, self._space)
        usage = {name: values[terms] for name, values in self._usage.items()}
        usage["lay_name"] = self._lexicon.has_lay_name[terms].astype(np.float32)
        usage["names"] = np.log(np.diff(self._lexicon.first_name)[terms]) / 3
        features = {
            "topic": topic,
            "topic_close": 4 * np.maximum(topic - 0.75, 0),
            "label": self._to_label(views.topic, terms),
            "whole": self._nearest_view(found, views.whole),
            "overlap": found.overlap[terms],
            "definition": found.to_definitions[0, terms],
            "whole_definition": found.to_definitions[1, terms],
            **{
                g: self._nearest_view(found, getattr(views, g))
                for g in ("glosses", "with_stem", "with_section", "parts")
            },
            "named": self._is_named([reading.topic], terms),
            "site_named": self._is_named([*views.topic[1:], reading.site], terms),
            "gloss_named": self._is_named(views.glosses, terms),
            "part_named": self._is_named(views.parts, terms),
            "example_named": self._is_named(reading.examples, terms),
            "named_with_stem": self._is_named(views.with_stem, terms),
            "mentioned": np.array([found.mentioned.get(term, 0) for term in terms.tolist()], np.float32),
            "words_of_name": words.of_name,
            "words_of_topic": words.of_phrase,
            "words_of_both": words.of_name * words.of_phrase,
            "unsupported_word": words.worst_gap / 8,
            "omitted_word": words.worst_omission / 8,
            "named_with_section": self._is_named(views.with_section, terms),
            "is_label": np.array(
                [self._lexicon.names[n] == reading.topic.lower() for n in self._lexicon.first_name[terms]]
            ),
            "same_course": self._same_course(reading.whole, words.name),
            "opposite": self._is_opposite(reading.whole or reading.topic, terms),
            "covers_neighbours": self._covers(found, views.topic[-1:]),
            "covers_examples": self._covers(found, views.examples),
            "covers_parts": self._covers(found, views.parts),
            "section": self._section_fit(reading.section[:200])[terms],
            "stem": self._section_fit(reading.stem[:200])[terms],
            **usage,
        }
        # The dictionary knows of wordings that the embeddings do not.
        features["named_unlike"] = features["named"] * (1 - topic) * 4
        features["wholly_mentioned"] = features["mentioned"] ** 4
        features["any_mention"] = np.ceil(features["mentioned"]) * (1 - features["mentioned"])
        if reading.site or len(reading.examples) > 1:
            features |= {f"vague.{name}": usage[name] for name in ("descendants", "category", "morphology")}
        if "function" in reading.whole.lower():
            features["function.physiology"] = usage["physiology"]
        if reading.is_sentence:
            shifted = (
                "topic",
                "definition",
                "annotations",
                "lay_name",
                "category",
                "words_of_name",
                "words_of_topic",
                "any_mention",
            )
            features |= {f"sentence.{name}": features[name] for name in shifted}
        return features, [self._lexicon.names[name] for name in words.name.tolist()]

    def _nearest_view(self, found: Retrieved, phrases: Sequence[str]) -> Floats:
        rows = [found.similarity[phrase][found.terms] for phrase in phrases]
        return np.max(rows, axis=0) if rows else np.zeros(len(found.terms), np.float32)

    def _to_label(self, phrases: Sequence[str], terms: Terms) -> Floats:
        labels = self._lexicon.first_name[terms]
        if self._space:
            return np.max(self._space.vectors(phrases) @ self._space.names[labels].T, axis=0)  # type: ignore[no-any-return]
        return np.array([self._lexicon.names[label] == phrases[0].lower() for label in labels], np.float32)

    def _is_named(self, phrases: Iterable[str], terms: Terms) -> Floats:
        named = [term for phrase in phrases for term in self._retriever.named(phrase)]
        return np.isin(terms, named).astype(np.float32)

    def _covers(self, found: Retrieved, phrases: Sequence[str]) -> Floats:
        """The share of each phrase's likely meanings that lie at or below each candidate, averaged."""
        votes = np.zeros(len(self._ontology), np.float32)
        for phrase in phrases:
            scores = found.similarity[phrase]
            voters = nearest(scores, _VOTERS)
            weights = np.exp(_VOTE_SHARPNESS * scores[voters])
            for voter, weight in zip(voters, weights / weights.sum() / len(phrases), strict=True):
                votes[self._ontology.ancestors[voter]] += weight
        return votes[found.terms]

    def _fit_to_section(self, section: str) -> Floats:
        """For every term, how near the heading is to the term or any of its ancestors."""
        if not section:
            return np.zeros(len(self._ontology), np.float32)
        phrase = f"abnormality of {section}"
        scores = self._space.similarity(phrase) if self._space else self._lexicon.similarity(phrase)
        ancestors = self._ontology.ancestors
        return np.maximum.reduceat(scores[ancestors.values], ancestors.starts[:-1])

    def _same_course(self, phrase: str, names: Terms) -> Floats:
        """Words such as "recurrent" are common and so weigh little, yet they tell a term from its parent."""
        asked = {course for course in vocabulary.rows("course") if vocabulary.course_pattern(course).search(phrase)}
        texts = [self._lexicon.names[name] for name in names.tolist()]
        return np.array([any(vocabulary.course_pattern(c).search(text) for c in asked) for text in texts], np.float32)

    def _is_opposite(self, phrase: str, terms: Terms) -> Floats:
        """Embeddings put "high" beside "low"."""
        return (self._directions[terms] * _direction(phrase_keys(phrase)) < 0).astype(np.float32)

    @cached_property
    def _directions(self) -> Floats:
        lexicon = self._lexicon
        of_key = np.array([_direction([key]) for key in lexicon.key_numbers])
        of_name = np.bincount(lexicon.name_keys.owners(), of_key[lexicon.name_keys.values])
        return np.sign(np.bincount(lexicon.name_term, np.sign(of_name), len(self._ontology))).astype(np.float32)


def _direction(keys: Iterable[str]) -> int:
    """1 for too much, -1 for too little, 0 for neither or both."""
    more = any(key in vocabulary.keys("more") or key.startswith(("hyper", "macro", "tachy")) for key in keys)
    less = any(key in vocabulary.keys("less") or key.startswith(("hypo", "micro", "brady")) for key in keys)
    return more - less
