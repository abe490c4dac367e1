"""The pages and the links among them, for Gephi."""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

import numpy as np

from semcrawl.store.arrays import link_targets, read_columns
from semcrawl.store.exports.selection import Selection
from semcrawl.store.pages import Page
from semcrawl.store.sites import landing_urls
from semcrawl.urls import host_of

_NODE_TYPES = dict.fromkeys(("label", "url", "host", "kind", "concept"), "string") | {
    "relevance": "double",
    "pagerank": "double",
    "on_topic": "boolean",
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_graphml(selection: Selection, path: Path) -> int:
    source, nodes = selection.stated(), []
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, types in (("graph", dict.fromkeys(source, "string")), ("node", _NODE_TYPES)):
            for name, kind in types.items():
                file.write(f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n')
        file.write(f'<graph edgedefault="directed">{_data(source)}\n')
        for page in selection.pages():
            file.write(f'<node id="{page.url_id}">{_data(_attributes(page))}</node>\n')
            nodes.append(page.url_id)
        for node, targets in _edges(selection, nodes):
            file.write("".join(f'<edge source="{node}" target="{target}"/>\n' for target in targets))
        file.write("</graph>\n</graphml>\n")
    return len(nodes)


def _attributes(page: Page) -> dict[str, str]:
    concept = page.concepts[0] if page.concepts else ""
    texts = page.title or page.url, page.url, host_of(page.url), page.kind, concept
    numbers = str(page.relevance), str(page.pagerank), str(page.on_topic).lower()
    return dict(zip(_NODE_TYPES, (*texts, *numbers), strict=True))


def _data(values: dict[str, str]) -> str:
    return "".join(f'<data key="{key}">{escape(_NOT_IN_XML.sub(" ", text))}</data>' for key, text in values.items())


def _edges(selection: Selection, nodes: list[int]) -> Iterator[tuple[int, list[int]]]:
    """A link to a redirect, a copy or a later part leads to the page that stands for it."""
    database = selection.database
    landing = landing_urls(database)
    node_of = np.full(len(landing), -1)
    node_of[nodes] = nodes
    for column in () if selection.which.every_page else ("part_of", "copy_of"):
        pages, firsts = read_columns(database, ["url_id", column], f"pages WHERE {column} IS NOT NULL")
        node_of[pages] = np.maximum(node_of[pages], node_of[firsts])
    node_of = np.where(node_of >= 0, node_of, node_of[landing])
    query = "SELECT targets FROM pages JOIN links USING (fetch_id) WHERE url_id = ? OR (part_of = ? AND NOT ?)"
    for node in nodes:
        packed = b"".join(targets for (targets,) in database.execute(query, [node, node, selection.which.every_page]))
        yield node, sorted(set(node_of[link_targets(packed)].tolist()) - {-1, node})
