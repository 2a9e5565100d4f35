"""Where the agent's candidates come from: the local index, or the UMLS REST API."""

import json
import os
import threading
import time
import urllib.error
import urllib.request
from functools import lru_cache
from http.client import HTTPException
from typing import Any, Protocol
from urllib.parse import urlencode

from bioground.errors import InputError, ModelError, NoReply
from bioground.phenotypes.surveys.offline import OfflineMapper
from bioground.phenotypes.surveys.reading import Reading
from bioground.reference.ontology import Ontology

_UMLS = "https://uts-ws.nlm.nih.gov/rest"
_GAP_SECONDS = 1 / 15  # NLM allows 20 requests a second
_ATTEMPTS = 3


class Terminology(Protocol):
    def search(self, words: str) -> list[int]:
        """Terms of the loaded release, the best first."""

    def ancestors(self, term: int) -> list[int]: ...


class LocalIndex:
    def __init__(self, mapper: OfflineMapper) -> None:
        self._mapper = mapper

    def search(self, words: str) -> list[int]:
        return [candidate.term for candidate in self._mapper.ranked(Reading(words[:200]))] if words.strip() else []

    def ancestors(self, term: int) -> list[int]:
        return self._mapper.retriever.reference.ontology.ancestors[term]


class Umls:
    """It is sent the model's search words and HPO ids, never a question. Ids that our release lacks are dropped."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology, self._key = ontology, os.environ.get("UMLS_API_KEY", "")
        if not self._key:
            raise InputError("--terminology umls needs a key in UMLS_API_KEY")
        self._address = os.environ.get("UMLS_BASE_URL", _UMLS).rstrip("/")
        self._turn = threading.Lock()
        self._get = lru_cache(maxsize=10_000)(self._fetch)

    def search(self, words: str) -> list[int]:
        # One page only: NLM is dropping the paging of searches.
        query = urlencode({"string": words, "sabs": "HPO", "returnIdType": "code", "pageSize": 25})
        result = self._get(f"search/current?{query}").get("result")
        return self._terms(result.get("results") if isinstance(result, dict) else None)

    def ancestors(self, term: int) -> list[int]:
        path, terms = f"content/current/source/HPO/{self._ontology.ids[term]}/ancestors?pageSize=100", []
        for page in range(1, 10):
            reply = self._get(f"{path}&pageNumber={page}")
            terms += self._terms(reply.get("result"))
            if not isinstance(pages := reply.get("pageCount"), int) or page >= pages:
                break
        return terms

    def _terms(self, hits: Any) -> list[int]:
        ids = (str(hit.get("ui")) for hit in hits if isinstance(hit, dict)) if isinstance(hits, list) else ()
        return [term for term in map(self._ontology.current, ids) if term is not None]

    def _fetch(self, path: str) -> dict[str, Any]:
        """No error may show the address, since the key is in it."""
        for attempt in range(_ATTEMPTS):
            with self._turn:
                time.sleep(_GAP_SECONDS)
            pause = 0.5 * 2**attempt
            try:
                with urllib.request.urlopen(
                    f"{self._address}/{path}&{urlencode({'apiKey': self._key})}", timeout=30
                ) as reply:
                    return dict(json.load(reply))
            except urllib.error.HTTPError as error:
                if error.code == 404:  # its way to say that there are none
                    return {}
                if error.code in (401, 403):
                    raise ModelError("UMLS refused the key in UMLS_API_KEY.") from None
                cause, asked = f"HTTP {error.code}", error.headers.get("Retry-After", "")
                pause = min(int(asked), 120) if asked.isdecimal() else pause
            except (OSError, HTTPException, ValueError, TypeError) as error:
                cause = type(error).__name__
            time.sleep(pause if attempt + 1 < _ATTEMPTS else 0)
        raise NoReply(f"UMLS did not answer ({cause})")
