"""Gathers the statements of ontology files and of their local imports. Nothing is ever fetched."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from semcrawl.files import printable, read_text
from semcrawl.topic.ontology import limits
from semcrawl.topic.ontology.model import BLANK, OWL, TYPE, Statement
from semcrawl.topic.ontology.syntax import read_statements

IMPORTS = OWL + "imports"
_CATALOG = "catalog-v001.xml"  # where Protégé notes the file that stands for each import
_SUFFIXES = ("", ".owl", ".ttl", ".rdf", ".owx", ".ofn", ".nt", ".jsonld")


@dataclass
class Sources:
    statements: dict[Path, list[Statement]] = field(default_factory=dict)
    unread_imports: dict[str, Path] = field(default_factory=dict)  # with the file that asks for each
    _count: int = 0
    _characters: int = 0

    @property
    def notes(self) -> list[str]:
        return [
            printable(f"{path.name} imports {iri}, which was not fetched. To use it, save it beside {path.name}.")
            for iri, path in self.unread_imports.items()
        ]

    def read(self, path: Path) -> list[Statement]:
        limits.check(path, len(self.statements) + 1, limits.FILES, "ontology files, imports included")
        statements = self.statements[path] = []
        names: dict[str, str] = {}  # one copy of each; blank nodes are numbered, since parsers name them at random
        blank = f"{BLANK}f{len(self.statements)}n"

        def shared(name: str) -> str:
            return names.get(name) or names.setdefault(name, f"{blank}{len(names)}" if name.startswith(BLANK) else name)

        def emit(statement: Statement) -> None:
            subject, predicate, value = statement
            self._count += 1
            self._characters += len(subject) + len(predicate)
            if isinstance(value, str):
                self._characters += len(value)
                value = shared(value)
            else:
                self._characters += len(value.text) + len(value.datatype) + len(value.language)
            if self._count > limits.STATEMENTS or self._characters > limits.CHARACTERS:
                limits.check(path, self._count, limits.STATEMENTS, "statements")
                limits.check(path, self._characters, limits.CHARACTERS, "characters, with prefixes expanded")
            statements.append((shared(subject), shared(predicate), value))

        read_statements(path, emit)
        return statements


def read_sources(paths: Sequence[Path]) -> Sources:
    sources = Sources()
    pending = [Path(os.path.realpath(path)) for path in paths]
    present: set[str] = set()
    for path in pending:
        if path in sources.statements:
            continue
        imports = []
        for subject, predicate, value in sources.read(path):
            if predicate == IMPORTS and isinstance(value, str):
                imports.append(value)
            elif predicate == TYPE and value == OWL + "Ontology":
                present.add(subject.rstrip("#/"))
        limits.check(path, len(imports), limits.FILES, "ontology files, imports included")
        catalog = _read_catalog(path.parent / _CATALOG) if imports else {}
        for iri in imports:
            if found := _local_file(iri, catalog, path):
                pending.append(found)
            else:
                sources.unread_imports.setdefault(iri, path)
    sources.unread_imports = {iri: by for iri, by in sources.unread_imports.items() if iri.rstrip("#/") not in present}
    return sources


def _read_catalog(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    from semcrawl.topic.ontology.rdflib_syntaxes import parse_xml

    entries = parse_xml(read_text(path, limits.FILE_MB), path).iter("{*}uri")
    return {entry.get("name", ""): entry.get("uri", "") for entry in entries}


def _local_file(iri: str, catalog: dict[str, str], importer: Path) -> Path | None:
    last = unquote(iri.rstrip("#/")).replace("\\", "/").rpartition("/")[2]
    for location in (unquote(catalog.get(iri, "")), unquote(iri), *(last + suffix for suffix in _SUFFIXES)):
        name = _path_in(location)
        candidate = importer.parent / name
        if name and os.path.isfile(candidate) and not candidate.samefile(importer):  # noqa: PTH113 (never raises)
            return Path(os.path.realpath(candidate))
    return None


def _path_in(location: str) -> str:
    """The path on this machine that a location names. Even looking at //server/share would use the network."""
    name = location.replace("\\", "/")
    if name.startswith("file:"):
        name = name.removeprefix("file:")
        name = name[2:] if name.startswith("///") else name
        name = name[1:] if name[2:3] == ":" else name  # /C:/folder
    return "" if name.startswith(("//", "/??/")) or "://" in name else name
