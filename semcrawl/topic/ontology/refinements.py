"""The user's changes to a topic's ontologies, and the ontology that results from them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from semcrawl.topic.ontology.model import Concept, Ontology, reachable


@dataclass(frozen=True)
class Refinement:
    """All changes to one concept."""

    label: str
    added: bool = False  # the concept stands in no ontology
    removed: bool = False
    keeps_narrower: bool = False  # when removed: its narrower concepts move up, instead of going with it
    aliases: tuple[str, ...] = ()
    weak_aliases: tuple[str, ...] = ()
    dropped_aliases: tuple[str, ...] = ()
    weight: float | None = None
    broader: tuple[str, ...] | None = None  # None: where the ontology puts it
    # What the ontology said when it was overridden, by which a later edit there is noticed.
    replaced_weight: float | None = None
    replaced_broader: tuple[str, ...] = ()


@dataclass(frozen=True)
class Refinements:
    """A value: an edit gives a new one, so keeping the old one is all that undoing takes."""

    concepts: Mapping[str, Refinement] = field(default_factory=dict)  # by IRI
    vetoes: tuple[str, ...] = ()
    weakened: tuple[str, ...] = ()


def refine(ontology: Ontology, refinements: Refinements, source: str = "refinements") -> Ontology:
    """An ontology with refinements laid over it. Its notes gain those that no longer fit."""
    concepts, changes = dict(ontology.concepts), refinements.concepts.items()
    for iri, change in changes:
        if iri in concepts or change.added:
            concepts[iri] = _changed(concepts.get(iri) or Concept(iri, change.label, source=source), change)
    notes = [
        f"{source}: {change.label} {problem}"
        for iri, change in changes
        for problem in _misfits(change, ontology.concepts.get(iri), concepts)
    ]
    removed = {iri: change for iri, change in changes if change.removed and iri in concepts}
    moves = ((iri, parent) for iri, change in changes for parent in change.broader or ())
    leads_nowhere = any(parent == iri or parent not in concepts for iri, parent in moves)
    kept = _without(concepts, removed) if removed or leads_nowhere else concepts
    gone = [name for iri in concepts.keys() - kept.keys() for name in concepts[iri].names]
    gone += [name for change in refinements.concepts.values() for name in change.dropped_aliases]
    return replace(
        ontology,
        concepts=kept,
        removed_names=frozenset(gone),
        vetoes=ontology.vetoes | frozenset(refinements.vetoes),
        notes=(*ontology.notes, *notes),
        weakened=ontology.weakened | frozenset(refinements.weakened),
        reweighted=ontology.reweighted | {iri for iri, change in changes if change.weight is not None},
        added=ontology.added | {iri for iri, change in changes if change.added},
    )


def without_names(names: Iterable[str], unwanted: Iterable[str]) -> tuple[str, ...]:
    """Each name once, in order, but for the unwanted ones."""
    skipped = set(unwanted)
    return tuple(name for name in dict.fromkeys(names) if name not in skipped)


def _changed(concept: Concept, change: Refinement) -> Concept:
    dropped = change.dropped_aliases
    return replace(
        concept,
        aliases=without_names((*concept.aliases, *change.aliases), (*dropped, *change.weak_aliases, concept.label)),
        weak_aliases=without_names((*concept.weak_aliases, *change.weak_aliases), (*dropped, *change.aliases)),
        english=without_names(concept.english, (*dropped, *change.weak_aliases)),
        weight=concept.weight if change.weight is None else change.weight,
        broader=concept.broader if change.broader is None else change.broader,
    )


def _misfits(change: Refinement, original: Concept | None, concepts: Mapping[str, Concept]) -> Iterable[str]:
    if original is None and not change.added:
        yield "is no longer in the ontologies, so its refinements do nothing. Delete them, or restore the concept."
        return
    if any(parent not in concepts for parent in change.broader or ()):
        yield "was put under a concept that is no longer in the ontologies. Move it again."
    if original is None:
        return
    if change.weight is not None and original.weight not in (change.replaced_weight, change.weight):
        yield (
            f"has weight {change.weight:g} here, which overrides a later edit of {original.source} "
            f"(now {'none' if original.weight is None else original.weight}). Set it again to confirm, or clear it."
        )
    overridden = change.removed or (change.broader is not None and set(change.broader) != set(original.broader))
    if overridden and set(original.broader) != set(change.replaced_broader):
        parents = ", ".join(concepts[parent].label for parent in original.broader) or "nothing"
        yield (
            f"is {'removed' if change.removed else 'moved'} here, which overrides a later edit of {original.source} "
            f"(now under {parents}). Delete the refinement to accept that edit."
        )


def _without(concepts: Mapping[str, Concept], removed: Mapping[str, Refinement]) -> dict[str, Concept]:
    """Takes out removed concepts and all that stand under them alone, and the links that lead nowhere."""
    narrower = defaultdict(list)
    for concept in concepts.values():
        for parent in concept.broader:
            narrower[parent].append(concept.iri)
    cut = {iri for iri, change in removed.items() if not change.keeps_narrower}
    below = set(reachable(cut, narrower.__getitem__))
    rescued = reachable(
        (iri for iri in concepts if iri not in below),
        lambda iri: (child for child in narrower[iri] if child not in cut),
    )
    kept = set(rescued) - set(removed)

    def past_removed(iri: str) -> tuple[str, ...]:
        return concepts[iri].broader if iri in removed and iri not in cut else ()

    return {
        iri: replace(
            concept,
            broader=tuple(
                other for other in reachable(concept.broader, past_removed) if other in kept and other != iri
            ),
            related=tuple(other for other in concept.related if other in kept),
        )
        for iri, concept in concepts.items()
        if iri in kept
    }
