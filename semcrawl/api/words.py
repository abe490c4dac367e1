"""Adds and removes words, choosing the edits that suit what each word now is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from semcrawl.api.arguments import ConfigLike, listed
from semcrawl.api.editing import Saved, edited_topic, save_edits, terms_missing
from semcrawl.api.topic_files import find_target
from semcrawl.errors import InputError, did_you_mean
from semcrawl.topic import Term, Topic
from semcrawl.topic.ontology import Concept, edits
from semcrawl.topic.terms import spelling

__all__ = ["Changed", "add_words", "remove_words"]

OWN_WEIGHT = 1.0  # a weight that is set also vouches for an everyday word


@dataclass(frozen=True, slots=True)
class Changed:
    saved: Saved | None  # None if there was nothing to change
    words: dict[str, Term | None]  # what each of the words now is
    terms_added: list[str]
    terms_removed: list[str]
    notes: list[str]


def add_words(
    target: ConfigLike,
    words: Sequence[str],
    under: str | None = None,
    aliases: Sequence[str] = (),
    weight: float | None = None,
    alias_of: str | None = None,
    weak: bool = False,
) -> Changed:
    """Add concepts, or with `alias_of`, aliases. A concept that exists is moved, weighted or given the aliases."""
    words, aliases = listed(words), listed(aliases)
    if alias_of and (under or aliases or weight is not None):
        raise InputError("An alias has its concept's place and weight. Give --alias-of without the other options.")
    if aliases and len(words) > 1:
        raise InputError("Aliases belong to one concept. Give a single word with --alias.")
    topic = edited_topic(target)
    keywords = set(map(spelling, find_target(target).config.topic.keywords))
    barred = set(map(spelling, topic.ontology.vetoes | topic.ontology.weakened))
    made: list[edits.Edit] = [edits.Unveto(word) for word in _distinct([*words, *aliases]) if spelling(word) in barred]
    for word in _distinct(words):
        concepts = _concepts_named(topic, word)
        if alias_of:
            made.append(edits.AddAlias(alias_of, word, weak))
            continue
        if concepts or (spelling(word) in keywords and not _is_removed(topic, word)):
            made += [edits.AddAlias(word, alias) for alias in aliases]
            made += [edits.MoveConcept(word, under)] if under else []
            made += [edits.SetWeight(word, weight)] if weight is not None else []
            made += _made_strong(concepts, word) if not weak else []
        else:
            own = None if _is_removed(topic, word) else OWN_WEIGHT
            made.append(edits.AddConcept(word, under, tuple(aliases), own if weight is None else weight))
        made += [edits.Weaken(word)] if weak else []
    return _saved(target, topic, words, made)


def remove_words(
    target: ConfigLike, words: Sequence[str], keep_narrower: bool = False, veto: bool = False, weight: bool = False
) -> Changed:
    """Remove concepts and aliases. A word that is a term in any other way, as a keyword or a synonym is, is vetoed.

    With `veto`, only the word goes, and it need not be a term yet. With `weight`, only the weight set on it goes.
    """
    topic, words = edited_topic(target), listed(words)
    if veto or weight:
        return _saved(target, topic, words, [edits.Veto(w) if veto else edits.SetWeight(w, None) for w in words])
    made: list[edits.Edit] = []
    own = set()
    for word in _distinct(words):
        concepts = _concepts_named(topic, word)
        if not concepts and not _term(topic, word):
            hint = did_you_mean(word, (term.term for term in topic.terms))
            raise InputError(f"{word} is not in the topic.{hint} To keep it from ever becoming a term, add --veto.")
        for concept in concepts:
            if spelling(word) != spelling(concept.label) and word != concept.iri:
                made.insert(0, edits.RemoveAlias(concept.iri, word))
            elif concept.iri in edited_topic(target, made).ontology.concepts:  # it may have gone with a broader one
                made.append(edits.RemoveConcept(concept.iri, keep_narrower))
                own |= {word} if concept.iri in topic.ontology.added else set()
    # An added concept leaves no trace, so without a veto it would be suggested again.
    rest = edited_topic(target, made)
    made += [edits.Veto(word) for word in words if word in own or _term(rest, word)]
    return _saved(target, topic, words, made)


def _distinct(words: Sequence[str]) -> list[str]:
    return list({spelling(word): word for word in words}.values())


def _concepts_named(topic: Topic, word: str) -> list[Concept]:
    concepts = topic.ontology.concepts.values()
    return [concept for concept in concepts if word == concept.iri or spelling(word) in map(spelling, concept.names)]


def _is_removed(topic: Topic, word: str) -> bool:
    return spelling(word) in map(spelling, topic.ontology.removed_names)


def _made_strong(concepts: list[Concept], word: str) -> Iterator[edits.Edit]:
    for concept in concepts:
        if spelling(word) in map(spelling, concept.weak_aliases):
            yield edits.AddAlias(concept.iri, word)


def _term(topic: Topic, word: str) -> Term | None:
    return next((term for term in topic.terms if spelling(term.term) == spelling(word)), None)


def _saved(target: ConfigLike, before: Topic, words: Sequence[str], made: list[edits.Edit]) -> Changed:
    if not words:
        raise InputError("Name at least one word.")
    after = edited_topic(target, made)
    saved = save_edits(target, made) if made else None
    now = {word: _term(after, word) for word in words}
    notes = [*(saved.notes if saved else ()), *after.notes]
    return Changed(saved, now, terms_missing(after, before), terms_missing(before, after), notes)
