"""A topic, ready to judge pages and links, and to be stored."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from semcrawl.records import Document, Score
from semcrawl.topic.glancing import Glancer
from semcrawl.topic.learned import LearnedModel
from semcrawl.topic.matching import Matcher, match_terms
from semcrawl.topic.ontology import Concept, Ontology
from semcrawl.topic.scoring import Scorer
from semcrawl.topic.terms import Term, spelling

METHOD = 1  # raise it whenever the same terms would give other scores, so that stored crawls are scored again


@dataclass(frozen=True)
class Topic:
    name: str
    threshold: float
    terms: tuple[Term, ...]  # heaviest first
    ontology: Ontology  # after `from_json`, only each concept's IRI, label and broader concepts
    notes: tuple[str, ...]  # for the user
    inputs: tuple[tuple[str, str], ...]  # the name and SHA-256 of each file that it was built from
    model: LearnedModel | None = None  # learned from the labels of one crawl, for these very terms

    def score(self, document: Document) -> Score:
        """How relevant a page is, and why. It depends on nothing but the page and the topic."""
        score = self._scorer.score(document)
        return self.model.adjust(document, score) if self.model else score

    def spans(self, text: str) -> list[tuple[int, int, str]]:
        """Where the terms stand in a text, in order and never overlapping: start, end and term."""
        hits = self._matcher.choose(text, self._matcher.candidates(text))
        return [(start, end, self.terms[index].term) for start, end, index in hits]

    def glance(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A row for each short text, in [0, 1]: evidence from all terms, from keywords, and from parts of terms."""
        return self._glancer.glance(texts)

    def glance_urls(self, urls: Sequence[str]) -> NDArray[np.float32]:
        """The evidence in each URL, in [0, 1]."""
        return self._glancer.glance_urls(urls)

    @cached_property
    def digest(self) -> str:
        """Changes when a page's score could, or whether it is on topic; not with names, notes or the order of terms."""
        terms = [term._replace(term=spelling(term.term), via="") for term in self.terms]
        parts = [METHOD, self.threshold, sorted(terms), *([self.model.to_dict()] if self.model else [])]
        return hashlib.sha256(json.dumps(parts).encode("ascii")).hexdigest()[:16]

    def has_terms_of(self, other: "Topic") -> bool:
        """Whether both give every page the same semantic score."""
        return replace(self, threshold=other.threshold, model=None).digest == replace(other, model=None).digest

    def to_json(self) -> str:
        """All that `from_json` needs to give the same scores, with no other file at hand."""
        concepts = self.ontology.concepts.values()
        stored = {
            "name": self.name,
            "threshold": self.threshold,
            "terms": self.terms,
            "concepts": [{"iri": c.iri, "label": c.label, "broader": list(c.broader)} for c in concepts],
            "notes": self.notes,
            "inputs": [{"name": name, "sha256": sha256} for name, sha256 in self.inputs],
            "model": self.model.to_dict() if self.model else None,
        }
        return json.dumps(stored, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        concepts = {c["iri"]: Concept(c["iri"], c["label"], broader=tuple(c["broader"])) for c in stored["concepts"]}
        return cls(
            name=stored["name"],
            threshold=stored["threshold"],
            terms=tuple(term._replace(fields=tuple(term.fields)) for term in map(Term._make, stored["terms"])),
            ontology=Ontology(concepts),
            notes=tuple(stored["notes"]),
            inputs=tuple((file["name"], file["sha256"]) for file in stored["inputs"]),
            model=LearnedModel.from_dict(stored["model"]) if stored.get("model") else None,
        )

    @cached_property
    def _matcher(self) -> Matcher:
        return match_terms(self.terms)

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.terms, self._matcher)

    @cached_property
    def _glancer(self) -> Glancer:
        return Glancer(self.terms)
