"""Reads the statements of one ontology file, whatever its syntax and extension, and opens nothing else."""

import re
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

from semcrawl.errors import InputError
from semcrawl.files import parsing, read_text
from semcrawl.topic.ontology import limits
from semcrawl.topic.ontology.model import BLANK, XSD, Literal, Statement

Emit = Callable[[Statement], None]

RESAVE = "Mend it there, or open the file in Protégé and use File > Save as, with Turtle Syntax."

_LEADING_COMMENTS = re.compile(r"(?:\s|#.*)++")
_NOT_TURTLE = re.compile(r"<(?:[?!]|[\w.:-]+\s)|\{|\[\s*\{|(?:Prefix|Ontology)\s*\(")  # XML, JSON or functional syntax
_MANCHESTER = re.compile(r"(?:Prefix|Ontology|Class):\s")
_OBO = re.compile(r"format-version:|\[Term\]")
QUOTED = r'"(?:[^"\\]|\\[\s\S])*+"?'
_TURTLE_NOISE = re.compile(
    r'"""(?:[^"\\]|\\[\s\S]|"(?!""))*+(?:""")?'
    r"|'''(?:[^'\\]|\\[\s\S]|'(?!''))*+(?:''')?"
    rf"|{QUOTED}|'(?:[^'\\]|\\[\s\S])*+'?|(?<!<)<(?!<)[^>]*+>?|#.*|\\."
)
_BRACKETS = re.compile(r"[()\[\]{}]|<<|>>")


def read_statements(path: Path, emit: Emit) -> None:
    """Hands each statement to `emit`, in the same order on every run."""
    text = read_text(path, limits.FILE_MB)
    start = comments.end() if (comments := _LEADING_COMMENTS.match(text)) else 0
    if _NOT_TURTLE.match(text, start):
        from semcrawl.topic.ontology import rdflib_syntaxes

        readers = {"<": rdflib_syntaxes.read_xml, "{": rdflib_syntaxes.read_json_ld, "[": rdflib_syntaxes.read_json_ld}
        readers.get(text[start], rdflib_syntaxes.read_functional)(text, path, emit)
    elif _MANCHESTER.match(text, start) or _OBO.match(text, start):
        raise InputError(
            f"{path} is in {'OBO' if _OBO.match(text, start) else 'Manchester'} syntax, which semcrawl cannot read. "
            "Open it in Protégé, choose File > Save as, and pick Turtle Syntax or RDF/XML Syntax."
        )
    else:
        _read_turtle(text, path, emit)


def check_nesting(bare: str, path: Path) -> None:
    steps = (1 if bracket[0][0] in "([{<" else -1 for bracket in _BRACKETS.finditer(bare))
    for depth in accumulate(steps, lambda depth, step: max(depth + step, 0)):
        limits.check(path, depth, limits.DEPTH, "levels of nesting")


def _read_turtle(text: str, path: Path, emit: Emit) -> None:
    # Turtle is on every crawl's start-up path, where importing rdflib alone would cost more than all this.
    import pyoxigraph as oxigraph

    check_nesting(_TURTLE_NOISE.sub("", text), path)
    with parsing(path, "Turtle", RESAVE):
        for quad in oxigraph.parse(text, oxigraph.RdfFormat.TRIG, base_iri=path.absolute().as_uri(), lenient=True):
            subject, value = quad.subject, quad.object
            if isinstance(subject, oxigraph.Triple) or isinstance(value, oxigraph.Triple):
                continue
            name = subject.value if isinstance(subject, oxigraph.NamedNode) else BLANK + subject.value
            if not isinstance(value, oxigraph.Literal):
                other = value.value if isinstance(value, oxigraph.NamedNode) else BLANK + value.value
                emit((name, quad.predicate.value, other))
            elif language := value.language:
                emit((name, quad.predicate.value, Literal(value.value, language.lower())))
            else:
                datatype = "" if value.datatype.value == XSD + "string" else value.datatype.value
                emit((name, quad.predicate.value, Literal(value.value, "", datatype)))
