"""Edits of a topic, as small records that turn one `Refinements` value into the next.

A concept is named by its label, an alias or its IRI.
"""

from dataclasses import dataclass, replace

from semcrawl.errors import InputError
from semcrawl.topic.ontology.concepts import concept_iri
from semcrawl.topic.ontology.model import Concept, Ontology, reachable
from semcrawl.topic.ontology.names import LONGEST_NAME
from semcrawl.topic.ontology.refinements import Refinement, Refinements, refine, without_names
from semcrawl.topic.terms import spelling


@dataclass(frozen=True)
class AddConcept:
    """Adds a concept, or brings back a removed one."""

    label: str
    under: str | None = None
    aliases: tuple[str, ...] = ()
    weight: float | None = None
    weak: bool = False  # its label may support a page, but not carry it


@dataclass(frozen=True)
class RemoveConcept:
    concept: str
    keep_narrower: bool = False


@dataclass(frozen=True)
class MoveConcept:
    concept: str
    under: str | None  # None: to the top


@dataclass(frozen=True)
class SetWeight:
    concept: str
    weight: float | None  # None: back to the ontology's


@dataclass(frozen=True)
class AddAlias:
    """Adds an alias, or makes an existing name weak or strong."""

    concept: str
    alias: str
    weak: bool = False


@dataclass(frozen=True)
class RemoveAlias:
    concept: str
    alias: str


@dataclass(frozen=True)
class Veto:
    word: str


@dataclass(frozen=True)
class Weaken:
    """Lets a word support a page but never carry it, whatever its source."""

    word: str


@dataclass(frozen=True)
class Unveto:
    """Takes back a veto, or a weakening."""

    word: str


ConceptEdit = RemoveConcept | MoveConcept | SetWeight | AddAlias | RemoveAlias
WordEdit = Veto | Weaken | Unveto
Edit = AddConcept | ConceptEdit | WordEdit


def apply_edits(ontology: Ontology, refinements: Refinements, *edits: Edit) -> Refinements:
    """The refinements after some edits. `ontology` is as loaded without refinements. Nothing is written."""
    for edit in edits:
        if isinstance(edit, WordEdit):
            refinements = _veto(refinements, edit)
        elif isinstance(edit, AddConcept):
            refinements = _add(ontology, refinements, edit)
        else:
            current = refine(ontology, refinements)
            concept = current.find(edit.concept)
            change = refinements.concepts.get(concept.iri, Refinement(concept.label))
            original = ontology.concepts.get(concept.iri, Concept(concept.iri, concept.label))
            refinements = _with(refinements, concept.iri, _edited(change, edit, original, current))
    return refinements


def _veto(refinements: Refinements, edit: WordEdit) -> Refinements:
    word = _word(edit.word)
    vetoes, weakened = (
        tuple(other for other in words if spelling(other) != spelling(word))
        for words in (refinements.vetoes, refinements.weakened)
    )
    if isinstance(edit, Unveto) and (vetoes, weakened) == (refinements.vetoes, refinements.weakened):
        raise InputError(f"{word} is not vetoed in the refinements. Vetoed there: {', '.join(vetoes) or 'nothing'}.")
    return replace(
        refinements,
        vetoes=(*vetoes, word) if isinstance(edit, Veto) else vetoes,
        weakened=(*weakened, word) if isinstance(edit, Weaken) else weakened,
    )


def _add(ontology: Ontology, refinements: Refinements, edit: AddConcept) -> Refinements:
    label = _word(edit.label)
    if any(spelling(concept.label) == spelling(label) for concept in refine(ontology, refinements).concepts.values()):
        raise InputError(f"{label} is a concept already. Move it, weight it or give it aliases instead.")
    iri = next(
        (iri for iri, known in ontology.concepts.items() if spelling(known.label) == spelling(label)),
        concept_iri(label),
    )
    change = refinements.concepts.get(iri, Refinement(label, added=iri not in ontology.concepts))
    change = replace(change, removed=False, keeps_narrower=False)
    refinements = _with(refinements, iri, change)
    if iri not in refine(ontology, refinements).concepts:  # it stood in a branch that is still removed
        above = ontology.concepts[iri].broader if iri in ontology.concepts else ()
        refinements = _with(refinements, iri, replace(change, broader=(), replaced_broader=above))
    details: list[Edit] = [AddAlias(iri, alias) for alias in edit.aliases]
    if edit.weak:
        details.append(AddAlias(iri, label, weak=True))
    if edit.under is not None:
        details.append(MoveConcept(iri, edit.under))
    if edit.weight is not None:
        details.append(SetWeight(iri, edit.weight))
    return apply_edits(ontology, refinements, *details)


def _edited(change: Refinement, edit: ConceptEdit, original: Concept, current: Ontology) -> Refinement:
    match edit:
        case RemoveConcept():
            return replace(change, removed=True, keeps_narrower=edit.keep_narrower, replaced_broader=original.broader)
        case SetWeight(weight=weight):
            if weight is not None and not 0 <= weight <= 1:
                raise InputError(f"The weight of {original.label} must be from 0 to 1, not {weight}.")
            return replace(change, weight=weight, replaced_weight=None if weight is None else original.weight)
        case MoveConcept(under=under):
            broader = () if under is None else (current.find(under).iri,)
            if original.iri in reachable(broader, lambda iri: current.concepts[iri].broader):
                raise InputError(f"{original.label} cannot go under {under}, which is itself or stands under it.")
            return replace(
                change, broader=None if broader == original.broader else broader, replaced_broader=original.broader
            )
    return _renamed(change, edit, original, current.concepts[original.iri])


def _renamed(change: Refinement, edit: AddAlias | RemoveAlias, original: Concept, concept: Concept) -> Refinement:
    word = _word(edit.alias)
    alias = next((name for name in (*concept.names, *original.names) if spelling(name) == spelling(word)), word)
    aliases, weak, dropped = (
        without_names(names, [alias]) for names in (change.aliases, change.weak_aliases, change.dropped_aliases)
    )
    if isinstance(edit, RemoveAlias):
        if alias == concept.label:
            raise InputError(f"{alias} is the concept's own label. Remove the concept, or veto the word.")
        if alias not in concept.names:
            raise InputError(f"{concept.label} has no alias {alias}. Its names are: {', '.join(concept.names)}.")
        dropped += (alias,) if alias in original.names else ()
    elif alias not in original.names or edit.weak != (alias in original.weak_aliases):
        aliases, weak = (aliases, (*weak, alias)) if edit.weak else ((*aliases, alias), weak)
    return replace(change, aliases=aliases, weak_aliases=weak, dropped_aliases=dropped)


def _with(refinements: Refinements, iri: str, change: Refinement) -> Refinements:
    if change.broader is None and not change.removed:
        change = replace(change, replaced_broader=())
    concepts = {**refinements.concepts, iri: change}
    is_parent = any(iri in (other.broader or ()) for other in concepts.values())
    if change == Refinement(change.label) or (change.added and change.removed and not is_parent):
        del concepts[iri]
    return replace(refinements, concepts=concepts)


def _word(text: str) -> str:
    word = " ".join(text.split())
    if not word or len(word) > LONGEST_NAME or not word.isprintable():
        raise InputError(f"{text[:100]!r} cannot be a name. Give a word or phrase of 1 to {LONGEST_NAME} characters.")
    return word
