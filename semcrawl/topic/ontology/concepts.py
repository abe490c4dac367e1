"""Turns statements into concepts, for OWL, SKOS and home-made vocabularies alike."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from semcrawl.errors import InputError
from semcrawl.files import printable
from semcrawl.text import HAN
from semcrawl.topic.ontology import limits
from semcrawl.topic.ontology.model import (
    BLANK,
    LITERAL_FORM,
    OWL,
    RDF,
    RDFS,
    SC,
    SKOS,
    SKOSXL,
    TYPE,
    WEIGHT,
    Concept,
    Literal,
    Statement,
    reachable,
)
from semcrawl.topic.ontology.names import (
    Role,
    language_of,
    local_name,
    names_in_iri,
    names_in_literal,
    property_key,
    role_of,
)

# Properties by `property_key`. P31 and P279 are Wikidata's "instance of" and "subclass of".
UPWARD = {"subclassof", "broader", "broadertransitive", "broadmatch", "isa", "instanceof", "p31", "p279"}
UPWARD |= {"属于", "屬於", "上位词", "上位概念", "父类"}
DOWNWARD = {"narrower", "narrowertransitive", "narrowmatch", "下位词", "下位概念", "子类"}
_UNRELATED = {OWL + name for name in ("disjointWith", "differentFrom", "complementOf", "onProperty")} | {
    SKOS + "inScheme"
}
_BUILT_IN = ("http://www.w3.org/", "https://www.w3.org/", BLANK)
_NOT_CONCEPTS = {OWL + "Ontology", OWL + "DeprecatedClass", RDFS + "Datatype", SKOS + "ConceptScheme", SKOSXL + "Label"}

Facts = list[tuple[str, str | Literal]]


def concept_iri(name: str) -> str:
    """The IRI of a concept that has only a name."""
    return SC + "concept:" + "".join(c if c.isalnum() else "".join(f"%{b:02X}" for b in c.encode()) for c in name)


def parse_weight(value: str | Literal, path: Path, name: str) -> float:
    text = value if isinstance(value, str) else value.text
    try:
        if 0 <= (weight := float(text)) <= 1:
            return weight
    except ValueError:
        pass
    raise InputError(printable(f"{path}: the sc:weight of {name} is {text[:40]!r}. Give a number from 0 to 1."))


def build_concepts(statements: Mapping[Path, list[Statement]]) -> dict[str, Concept]:
    return _Builder(statements).build()


def is_upward(predicate: str) -> bool:
    return predicate == TYPE or property_key(predicate) in UPWARD


class _Builder:
    def __init__(self, statements: Mapping[Path, list[Statement]]) -> None:
        self.facts: dict[str, Facts] = {}
        self.homes: dict[str, Path] = {}
        self.properties: set[str] = set()
        self.parents: dict[str, list[str]] = defaultdict(list)
        self.neighbours: dict[str, list[str]] = defaultdict(list)
        self.steps = 0
        for path, listed in statements.items():
            for subject, predicate, value in listed:
                if subject not in self.facts:
                    self.facts[subject], self.homes[subject] = [], path
                self.facts[subject].append((predicate, value))
                self.properties.add(predicate)
        self.roles = {predicate: role_of(predicate) for predicate in self.properties}
        self.upward = set(filter(is_upward, self.properties))

    def build(self) -> dict[str, Concept]:
        for node in self.facts:
            if not node.startswith(BLANK):
                self._link(node)
        placed = {*self.parents, *(parent for parents in self.parents.values() for parent in parents)}
        concepts = {}
        for node in self.homes:
            if self._may_be_concept(node) and (concept := self._name(node, node in placed)):
                concepts[node] = concept
        if any(HAN.search(concept.label) for concept in concepts.values()):
            # Beside Chinese concepts, a Latin IRI that nothing describes is a pointer into someone else's vocabulary.
            concepts = {iri: each for iri, each in concepts.items() if iri in self.facts or HAN.search(each.label)}
        self._link_by_name(concepts)
        return {iri: self._place(concept, concepts) for iri, concept in concepts.items()}

    def _link(self, node: str) -> None:
        for predicate, value in self.facts[node]:
            if not isinstance(value, str) or predicate in _UNRELATED:
                continue
            if value.startswith(BLANK):
                if predicate in (RDFS + "subClassOf", OWL + "equivalentClass", TYPE):
                    self.parents[node] += self._inside(
                        value, node, (OWL + "intersectionOf", RDF + "first", RDF + "rest")
                    )
                self.neighbours[node] += self._inside(value, node)
            elif predicate in self.upward:
                self.parents[node].append(value)
                self.homes.setdefault(value, self.homes[node])
            elif property_key(predicate) in DOWNWARD:
                self.parents[value].append(node)
                self.homes.setdefault(value, self.homes[node])
            elif predicate == RDFS + "domain":
                self.neighbours[value] += self._walk(self._values(node, (RDFS + "range",)), lambda _: (), node)
            else:
                self.neighbours[node].append(value)

    def _values(self, node: str, predicates: tuple[str, ...] = ()) -> Iterator[str]:
        facts = self.facts.get(node, ())
        self.steps += len(facts)
        for predicate, value in facts:
            if isinstance(value, str) and (predicate in predicates if predicates else predicate not in _UNRELATED):
                yield value

    def _inside(self, expression: str, owner: str, predicates: tuple[str, ...] = ()) -> list[str]:
        """The named things in a class expression or list."""
        nodes = self._walk(
            [expression], lambda node: self._values(node, predicates) if node.startswith(BLANK) else (), owner
        )
        return [node for node in nodes if not node.startswith(BLANK)]

    def _walk(self, starts: Iterable[str], onward: Callable[[str], Iterable[str]], owner: str) -> list[str]:
        nodes = reachable(starts, onward)
        self.steps += len(nodes)
        limits.check(self.homes[owner], self.steps, limits.LINKS, "links")
        return nodes

    def _may_be_concept(self, node: str) -> bool:
        if node.startswith(_BUILT_IN) or node in self.properties or node == SC + "topic":
            return False
        return not any(_rules_out(key, value) for key, value in self.facts.get(node, ()) if self.roles[key] is None)

    def _literals(self, node: str) -> Iterator[tuple[Role, Literal]]:
        for predicate, value in self.facts.get(node, ()):
            if (role := self.roles[predicate]) is None:
                continue
            if not isinstance(value, str):
                yield role, value
                continue
            facts = self.facts.get(value, ())  # SKOS-XL, or an alias that is an individual of its own
            self.steps += len(facts)
            limits.check(self.homes[node], self.steps, limits.LINKS, "links")
            forms = [form for key, form in facts if key in (LITERAL_FORM, RDFS + "label") and not isinstance(form, str)]
            for form in forms or [Literal(name) for name in names_in_iri(value)[:1] if HAN.search(name)]:
                yield role, form

    def _name(self, node: str, is_placed: bool) -> Concept | None:
        found: dict[str, list[tuple[Role, str]]] = {"zh": [], "en": [], "": []}
        weak = []
        for role, literal in self._literals(node):
            names = names_in_literal(literal, role)
            if role is not Role.WEAK:
                found[language_of(literal)] += [(role, name) for name in names]
            elif language_of(literal):
                weak += names
        if not any(role <= Role.LABEL for role, _ in found["zh"]):
            name, *parts = names_in_iri(node) or [""]
            if HAN.search(name):
                found["zh"].append((Role.LABEL, name))
                weak += parts
            elif name and is_placed and not (found["zh"] or weak or any(role <= Role.LABEL for role, _ in found["en"])):
                found["en"].append((Role.LABEL, name))
        chinese, english = _best_first(found["zh"]), _best_first(found["en"])
        names = chinese or [name for name in weak if HAN.search(name)][:1] or english or weak
        if not names:
            return None
        weak += [name for name in names if len(name) == 1]  # one character stands in countless other words
        weak_names = dict.fromkeys(weak)
        weights = [value for predicate, value in self.facts.get(node, ()) if predicate == WEIGHT]
        return Concept(
            iri=node,
            label=names[0],
            aliases=tuple(name for name in names[1:] if name not in weak_names),
            weak_aliases=tuple(weak_names),
            english=tuple(name for name in english if name not in weak_names),
            weight=parse_weight(weights[-1], self.homes[node], names[0]) if weights else None,
            source=self.homes[node].name,
        )

    def _link_by_name(self, concepts: dict[str, Concept]) -> None:
        """Follows parents that are given as text, as in 属于 "红烧肉", and makes those that are missing."""
        by_label = {concept.label: iri for iri, concept in reversed(concepts.items())}
        links = [
            (node, name)
            for node in concepts
            for predicate, value in self.facts.get(node, ())
            if not isinstance(value, str) and predicate in self.upward
            for name in names_in_literal(value, Role.ALIAS_LIST)
        ]
        backwards = _lists_members(links, by_label)
        for node, name in links:
            other = by_label.get(name) or by_label.setdefault(name, concept_iri(name))
            concepts.setdefault(other, Concept(other, name, source=concepts[node].source))
            self.homes.setdefault(other, self.homes[node])
            child, parent = (other, node) if backwards else (node, other)
            self.parents[child].append(parent)

    def _place(self, concept: Concept, concepts: Mapping[str, Concept]) -> Concept:
        def past_unnamed(node: str) -> Iterable[str]:
            parents = () if node in concepts else self.parents.get(node, ())
            self.steps += len(parents)
            return parents

        above = self._walk(self.parents.get(concept.iri, ()), past_unnamed, concept.iri)
        broader = dict.fromkeys(node for node in above if node in concepts and node != concept.iri)
        related = (node for node in self.neighbours.get(concept.iri, ()) if node in concepts and node != concept.iri)
        return replace(
            concept,
            broader=tuple(broader),
            related=tuple(dict.fromkeys(node for node in related if node not in broader)),
        )


def _lists_members(links: list[tuple[str, str]], labels: Mapping[str, str]) -> bool:
    """Whether 属于 is used backwards, as it is when a few concepts each name many that no other names."""
    holders, named = {node for node, _ in links}, {name for _, name in links}
    return len(holders) > 1 and len(named) == len(links) >= 3 * len(holders) and named <= labels.keys()


def _rules_out(predicate: str, value: str | Literal) -> bool:
    """Whether a statement marks its subject as a property, a piece of bookkeeping or deprecated."""
    key = property_key(predicate)
    if isinstance(value, str):
        if predicate == TYPE:
            return value in _NOT_CONCEPTS or (
                value.startswith(_BUILT_IN) and local_name(value).endswith(("Property", "Variable", "Imp"))
            )
        return key in ("supersededby", "isreplacedby", "subpropertyof")
    match key:
        case "deprecated":
            return value.text.strip().lower() in ("true", "1")
        case "supersededby" | "isreplacedby":
            return bool(value.text.strip())
        case "category" | "status" | "hasstatus" | "termstatus":
            return value.text.lower() in ("property", "deprecated", "obsolete")
    return predicate == LITERAL_FORM


def _best_first(names: list[tuple[Role, str]]) -> list[str]:
    """By role; among labels, simplified characters come before traditional ones."""
    if len(names) < 2:
        return [name for _, name in names]
    ranked = sorted(
        names, key=lambda pair: (pair[0], pair[0] <= Role.LABEL and b"?" in pair[1].encode("gb2312", "replace"))
    )
    return list(dict.fromkeys(name for _, name in ranked))
