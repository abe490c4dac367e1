"""Reads RDF/XML, JSON-LD, OWL/XML and OWL functional syntax, through rdflib, and never opens what they point to."""

import json
import logging
import re
from itertools import islice
from pathlib import Path
from typing import Any, Self
from xml.sax.xmlreader import AttributesNSImpl, Locator

import rdflib
from lxml import etree
from rdflib.plugins.parsers.jsonld import to_rdf
from rdflib.plugins.parsers.rdfxml import RDFXMLHandler

from semcrawl.errors import InputError
from semcrawl.files import parsing
from semcrawl.topic.ontology import limits
from semcrawl.topic.ontology.model import BLANK, OWL, RDF, Literal
from semcrawl.topic.ontology.syntax import QUOTED, RESAVE, Emit, check_nesting

_FUNCTIONAL_NOISE = re.compile(rf"{QUOTED}|<[^<>\s]*+>|#.*")
_OUTSIDE_ENTITY = re.compile(r"<!ENTITY\s++(?:%\s++)?\S{1,200}+\s++(?:SYSTEM|PUBLIC)\s")
_MARKUP_ENTITY = re.compile(r"""<!ENTITY\s++\S{1,200}+\s++(?:"[^"<]*?|'[^'<]*?)(?:<|&#0*+60;|&#x0*+3[cC];)""")
_PARSE_TYPE = f"{{{RDF}}}parseType"

# It logs a traceback for every date or number that is not in standard form, and we use neither.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


def read_xml(text: str, path: Path, emit: Emit) -> None:
    root = parse_xml(text, path)
    if root.tag == f"{{{OWL}}}Ontology" and not any(name.endswith("}about") for name in map(str, root.attrib)):
        bases = [root.base or "", *(prefix.get("IRI", "") for prefix in root.iter(f"{{{OWL}}}Prefix"))]
        _read_axioms(
            etree.tostring(root, encoding="unicode"), "owx", max(map(len, bases)) * text.count("IRI"), path, emit
        )
    else:
        _read_rdf_xml(root, path, emit)


def read_functional(text: str, path: Path, emit: Emit) -> None:
    bare = _FUNCTIONAL_NOISE.sub(lambda noise: "" if noise[0][0] == "#" else " _ ", text)
    check_nesting(bare, path)
    terms = sum(1 for _ in islice(re.finditer(r"[^\s()]+", bare), limits.FUNCTIONAL_TERMS + 1))
    limits.check(path, terms, limits.FUNCTIONAL_TERMS, "terms in functional syntax")
    longest = max(map(len, re.findall(r"=\s*+<[^<>]*+", text)), default=0)
    _read_axioms(text, "ofn", longest * bare.count(":"), path, emit)


def _read_axioms(text: str, syntax: Any, expanded: int, path: Path, emit: Emit) -> None:
    import pyhornedowl

    limits.check(path, expanded, limits.CHARACTERS, "characters, with prefixes expanded")
    with parsing(path, "OWL/XML" if syntax == "owx" else "OWL functional syntax", RESAVE):
        rdf = pyhornedowl.open_ontology_from_string(text, syntax).save_to_string("rdf")
    _read_rdf_xml(parse_xml(rdf, path), path, emit)


def read_json_ld(text: str, path: Path, emit: Emit) -> None:
    limits.check(path, text.count(",") + text.count("{"), 2 * limits.STATEMENTS, "JSON values")
    check_nesting(re.sub(QUOTED, "", text), path)

    def refuse_outside_contexts(node: dict[str, Any]) -> dict[str, Any]:
        # rdflib would fetch them, from the network or the disk, at any depth.
        pending = [node.get("@context"), node.get("@import")]
        for context in pending:
            if isinstance(context, list):
                pending += context
            elif isinstance(context, str):
                raise InputError(
                    f"{path} needs the JSON-LD context {context[:200]!r}, and semcrawl reads no outside context. "
                    'Paste that context into the file\'s "@context", or save the file as Turtle.'
                )
        return node

    with parsing(path, "JSON-LD", RESAVE):
        to_rdf(
            json.loads(text, object_hook=refuse_outside_contexts), _Sink(emit), path.absolute().as_uri(), version=1.1
        )


def parse_xml(text: str, path: Path) -> etree._Element:
    if _OUTSIDE_ENTITY.search(text):
        raise InputError(
            f"{path} declares an outside entity (<!ENTITY … SYSTEM …>), which semcrawl never reads. "
            "Put the entity's text in the file itself."
        )
    if _MARKUP_ENTITY.search(text):  # its elements would escape the count below
        raise InputError(f"{path} declares an entity that holds markup. Write those elements out where they are used.")
    limits.check(path, text.count("<") - text.count("</") + text.count("=") // 4, limits.STATEMENTS, "statements")
    # libxml2 refuses entities that multiply the text. The encoding overrides the file's own declaration.
    options: dict[str, Any] = {"resolve_entities": "internal", "no_network": True, "load_dtd": False}
    parser = etree.XMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, **options)
    with parsing(path, "XML", RESAVE):
        root = etree.fromstring(text.lstrip().encode(), parser)
    if root.xpath("boolean(" + "/*" * (limits.DEPTH + 1) + ")"):
        limits.check(path, limits.DEPTH + 1, limits.DEPTH, "levels of nesting")
    return root


def _read_rdf_xml(root: etree._Element, path: Path, emit: Emit) -> None:
    if root.tag != f"{{{RDF}}}RDF" and RDF not in root.nsmap.values():
        raise InputError(
            f"{path} holds <{etree.QName(root).localname}>, not an ontology. If it was saved from a web page, "
            "download the raw file instead."
        )
    place = _Place(path)
    handler: Any = RDFXMLHandler(_Sink(emit))
    handler.setDocumentLocator(place)

    # Feeding the tree spares a second parse, in which rdflib would join long texts in quadratic time.
    def feed(element: Any) -> None:
        place.line = element.sourceline
        if element.get(_PARSE_TYPE, "Resource") not in ("Resource", "Collection"):  # markup within a text
            element.text = "".join(element.itertext())
            del element[:], element.attrib[_PARSE_TYPE]
        name = _split(element.tag)
        handler.startElementNS(name, None, AttributesNSImpl({_split(key): text for key, text in element.items()}, {}))
        handler.characters(element.text or "")
        for child in element:
            feed(child)
        handler.endElementNS(name, None)

    with parsing(path, "RDF/XML", RESAVE):
        feed(root)


def _split(name: str) -> tuple[Any, str]:
    namespace, _, local = name.rpartition("}")
    return namespace[1:] or None, local


class _Place(Locator):
    """Gives rdflib the base of relative IRIs, and the line for its messages."""

    def __init__(self, path: Path) -> None:
        self.base = path.absolute().as_uri()
        self.line = 1

    def getPublicId(self) -> str:
        return self.base

    def getSystemId(self) -> str:
        return "line"

    def getLineNumber(self) -> int:
        return self.line

    def getColumnNumber(self) -> int:
        return 1


class _Sink(rdflib.Graph):
    """Takes statements from rdflib's parsers as they come: in the file's order, and without building a graph."""

    def __init__(self, emit: Emit) -> None:
        super().__init__(bind_namespaces="none")
        self._emit = emit

    def bind(self, *_: Any, **__: Any) -> None:
        """Prefixes are not kept."""

    def add(self, triple: Any) -> Self:
        subject, predicate, value = triple
        if isinstance(value, rdflib.Literal):
            literal = Literal(_whole(value), (value.language or "").lower(), str(value.datatype or ""))
            self._emit((_name(subject), _name(predicate), literal))
        else:
            self._emit((_name(subject), _name(predicate), _name(value)))
        return self


def _name(node: Any) -> str:
    return (BLANK if isinstance(node, rdflib.BNode) else "") + _whole(node)


def _whole(text: str) -> str:
    """JSON can hold half a surrogate pair, which no file or database accepts."""
    return text.encode(errors="replace").decode()
