"""From files to one ontology."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from semcrawl.errors import InputError
from semcrawl.files import read_bytes
from semcrawl.topic.ontology.concepts import build_concepts
from semcrawl.topic.ontology.model import CONCEPT_SETS, WORD_SETS, Ontology
from semcrawl.topic.ontology.refinements import refine
from semcrawl.topic.ontology.refinements_file import read_refinements
from semcrawl.topic.ontology.sources import Sources, read_sources

# An editor builds its topic anew after every edit, and a large ontology takes seconds to parse.
_last_read: dict[tuple[Path, ...], tuple[Ontology, list[int]]] = {}


def load_ontology(paths: Sequence[Path], refinements: Path | None = None) -> Ontology:
    """The concepts of some files and their local imports, with a refinements file laid over them if it exists."""
    key = tuple(paths)
    ontology, stamps = _last_read.get(key, (None, None))
    if ontology is None or stamps != _stamps(ontology):
        ontology = ontology_in(read_sources(paths))
        _last_read.clear()
        if not ontology.notes:  # a note may tell of an import that is missing only for now
            _last_read[key] = ontology, _stamps(ontology)
    return with_refinements(ontology, refinements)


def _stamps(ontology: Ontology) -> list[int]:
    return [hash(read_bytes(file)) for file in ontology.files]


def ontology_in(sources: Sources) -> Ontology:
    concepts = build_concepts(sources.statements)
    if sources.statements and not concepts:
        raise InputError(
            f"{', '.join(map(str, sources.statements))}: no concept has a Chinese or English name. Give classes, "
            f"individuals or SKOS concepts an rdfs:label or skos:prefLabel. {' '.join(sources.notes)}".strip()
        )
    fields = {predicate: name for name, predicate in (WORD_SETS | CONCEPT_SETS).items()}
    sets = defaultdict[str, set[str]](set)
    for _, predicate, value in chain.from_iterable(sources.statements.values()):
        if predicate in fields:
            sets[fields[predicate]].add(value if isinstance(value, str) else value.text.strip())
    frozen = {name: frozenset(members) for name, members in sets.items()}
    return Ontology(concepts, notes=tuple(sources.notes), files=tuple(sources.statements), **frozen)


def with_refinements(ontology: Ontology, path: Path | None) -> Ontology:
    if path is None or not path.exists():
        return ontology
    return replace(refine(ontology, read_refinements(path), path.name), files=(*ontology.files, path))
