"""Writes ontologies and their refinements as one file for Protégé, keeping all that semcrawl itself ignores."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from semcrawl.errors import InputError
from semcrawl.files import replacing
from semcrawl.text import HAN
from semcrawl.topic.ontology.concepts import DOWNWARD, is_upward
from semcrawl.topic.ontology.loading import ontology_in, with_refinements
from semcrawl.topic.ontology.model import (
    BLANK,
    CONCEPT_SETS,
    LITERAL_FORM,
    OWL,
    RDFS,
    SC,
    SKOS,
    TYPE,
    WEAK_LABEL,
    WEIGHT,
    WORD_SETS,
    XSD,
    Concept,
    Literal,
    Ontology,
    Statement,
    reachable,
)
from semcrawl.topic.ontology.names import names_in_literal, property_key, role_of
from semcrawl.topic.ontology.refinements import without_names
from semcrawl.topic.ontology.sources import IMPORTS, read_sources


def write_merged(paths: Sequence[Path], refinements: Path | None, out: Path) -> None:
    """Writes a merged copy: as RDF/XML if `out` ends in .owl, .rdf or .xml, else as Turtle."""
    sources = read_sources(paths)
    before = ontology_in(sources)
    after = with_refinements(before, refinements)
    if Path(os.path.realpath(out)) in (Path(os.path.realpath(file)) for file in (*after.files, refinements) if file):
        raise InputError(f"{out} is one of the topic's own files, which a copy never replaces. Choose another name.")
    statements = [
        statement
        for listed in sources.statements.values()
        for statement in listed
        if statement[1] != IMPORTS or statement[2] in sources.unread_imports
    ]
    kept = list(_still_true(statements, before, after))
    _write([*kept, *_additions(kept, before, after)], out)


def _still_true(statements: list[Statement], before: Ontology, after: Ontology) -> Iterator[Statement]:
    holders = defaultdict(list)
    for subject, _, value in statements:
        if subject.startswith(BLANK) and isinstance(value, str):
            holders[value].append(subject)
    # A class expression goes with any concept in it.
    gone = set(reachable(before.concepts.keys() - after.concepts.keys(), holders.__getitem__))
    forms = {subject: value for subject, predicate, value in statements if predicate == LITERAL_FORM}
    for subject, predicate, value in statements:
        if subject in gone or value in gone:
            continue
        if isinstance(value, str) and property_key(predicate) in DOWNWARD and _has_left(value, subject, before, after):
            continue
        old, new = before.concepts.get(subject), after.concepts.get(subject)
        if old is None or new is None or old == new:
            yield subject, predicate, value
        elif (role := role_of(predicate)) is not None:
            form = forms.get(value, value) if isinstance(value, str) else value
            names = [] if isinstance(form, str) else names_in_literal(form, role)
            wanted = without_names(names, _stale_names(old, new, is_weak=role is role.WEAK))
            if len(wanted) == len(set(names)):
                yield subject, predicate, value
            else:
                yield from ((subject, predicate, _name(name)) for name in wanted)
        elif predicate == WEIGHT:
            if old.weight == new.weight:
                yield subject, predicate, value
        elif (
            not is_upward(predicate)
            or old.broader == new.broader
            or (isinstance(value, str) and value not in old.broader)
        ):
            yield subject, predicate, value


def _has_left(child: str, parent: str, before: Ontology, after: Ontology) -> bool:
    old, new = before.concepts.get(child), after.concepts.get(child)
    return old is not None and new is not None and parent in old.broader and parent not in new.broader


def _stale_names(old: Concept, new: Concept, is_weak: bool) -> tuple[str, ...]:
    return without_names(old.weak_aliases, new.weak_aliases) if is_weak else without_names(old.names, new.names)


def _additions(kept: list[Statement], before: Ontology, after: Ontology) -> Iterator[Statement]:
    classes = {subject for subject, key, value in kept if key == RDFS + "subClassOf" or value == OWL + "Class"}
    classes.update(value for _, key, value in kept if key in (TYPE, RDFS + "subClassOf") and isinstance(value, str))
    individuals = {subject for subject, key, value in kept if key == TYPE and value != SKOS + "Concept"} - classes
    is_skos = SKOS + "Concept" in classes and OWL + "Class" not in classes
    for iri, new in after.concepts.items():
        old = before.concepts.get(iri)
        if old == new:
            continue
        if old is None:
            old = Concept(iri, new.label)
            classes.update([] if is_skos else [iri])
            yield iri, TYPE, SKOS + "Concept" if is_skos else OWL + "Class"
            yield iri, SKOS + "prefLabel" if is_skos else RDFS + "label", _name(new.label)
        yield from ((iri, SKOS + "altLabel", _name(name)) for name in without_names(new.aliases, old.aliases))
        yield from ((iri, WEAK_LABEL, _name(name)) for name in without_names(new.weak_aliases, old.weak_aliases))
        if new.weight != old.weight:
            yield iri, WEIGHT, Literal(f"{new.weight:f}", "", XSD + "decimal")
        for parent in new.broader if new.broader != old.broader else ():
            if is_skos or parent in individuals:
                yield iri, SKOS + "broader", parent
            else:
                yield iri, TYPE if iri in individuals else RDFS + "subClassOf", parent
    for field, predicate in (WORD_SETS | CONCEPT_SETS).items():
        for member in sorted(getattr(after, field) - getattr(before, field)):
            if field in WORD_SETS or member in after.concepts:
                yield SC + "topic", predicate, _name(member) if field in WORD_SETS else member
    properties = WEIGHT, WEAK_LABEL, *WORD_SETS.values(), *CONCEPT_SETS.values()
    yield from ((name, TYPE, OWL + "AnnotationProperty") for name in properties)


def _name(text: str) -> Literal:
    return Literal(text, "zh" if HAN.search(text) or text.isdigit() else "")


def _write(statements: list[Statement], out: Path) -> None:
    import rdflib

    def term(value: str | Literal) -> Any:
        if not isinstance(value, str):
            return rdflib.Literal(value.text, value.language or None, value.datatype or None, normalize=False)
        if value.startswith(BLANK):
            return rdflib.BNode(value.removeprefix(BLANK))
        return rdflib.URIRef("".join(quote(c) if c in '<>" {}|\\^`' else c for c in value))

    graph = rdflib.Graph()
    graph.bind("sc", SC)
    with replacing(out) as temporary:
        try:
            for subject, predicate, value in statements:
                graph.add((term(subject), term(predicate), term(value)))
            is_xml = out.suffix.lower() in (".owl", ".rdf", ".xml")
            temporary.write_bytes(graph.serialize(format="xml" if is_xml else "turtle", encoding="utf-8"))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{out} cannot be written in that syntax ({error}). Try .ttl or .owl.") from None
