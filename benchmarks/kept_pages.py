"""The pages kept at the default threshold on the six judged tasks, and what scoring costs.

`python -m benchmarks.kept_pages` scores every page of each web, so no figure depends on the order of a crawl.
"""

import lzma
from collections.abc import Iterator, Sequence
from time import process_time

import numpy as np
from warcio.archiveiterator import ArchiveIterator

from benchmarks.testweb import TESTWEB
from semcrawl.config import load_config
from semcrawl.records import Document, Response
from semcrawl.settings import TopicSettings
from semcrawl.topic import Topic, build_topic
from semcrawl.web.reading import read

BORDERLINE = "?"


def documents(web: str) -> Iterator[Document]:
    with lzma.open(TESTWEB / "webs" / f"{web}.warc.xz") as archive:
        for record in ArchiveIterator(archive):
            url = record.rec_headers["WARC-Target-URI"]
            headers = {name.lower(): value for name, value in record.http_headers.headers}
            if document := read(Response(url, 200, headers, record.content_stream().read())).document:
                document.url = url
                yield document


def judgments(task: str) -> dict[str, str]:
    """The document at each on-topic or borderline URL."""
    lines = (TESTWEB / "judgments" / f"{task}.tsv").read_text("utf-8").splitlines()[1:]
    return dict(line.split("\t") for line in lines)


def grade(kept: Sequence[str], judged: dict[str, str], strict: bool = False) -> tuple[float, float, float]:
    """Precision over pages, recall over distinct documents, and F1. If `strict`, borderline pages are wrong."""
    found = [judged.get(url) for url in kept if strict or judged.get(url) != BORDERLINE]
    right = [document for document in found if document not in (None, BORDERLINE)]
    precision = len(right) / max(1, len(found))
    recall = len(set(right)) / len(set(judged.values()) - {BORDERLINE})
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def costs(topic: Topic, pages: Sequence[Document]) -> tuple[float, float]:
    """Mean CPU milliseconds to score a page, and to glance at all its anchors, contexts and URLs."""
    scoring = glancing = 0.0
    for page in pages:
        texts = [text for link in page.links for text in (link.anchor, link.context)]
        urls = [link.url for link in page.links]
        start = process_time()
        topic.score(page)
        scored = process_time()
        topic.glance(texts)
        topic.glance_urls(urls)
        scoring, glancing = scoring + scored - start, glancing + process_time() - scored
    return 1000 * scoring / len(pages), 1000 * glancing / len(pages)


def kept_urls(settings: TopicSettings, pages: Sequence[Document]) -> list[str]:
    topic = build_topic(settings)
    return [page.url for page in pages if topic.score(page).relevance >= topic.threshold]


def quality(settings: TopicSettings, pages: Sequence[Document], judged: dict[str, str]) -> list[float]:
    """Precision, recall, F1 and strict F1; then F1 with less of the topic."""
    kept = kept_urls(settings, pages)
    two_keywords = dict(list(settings.keywords.items())[:2])
    reduced = [{"ontologies": (), "lexicons": ()}, {"ontologies": (), "keywords": two_keywords}]
    others = [grade(kept_urls(settings.model_copy(update=change), pages), judged)[2] for change in reduced]
    return [*grade(kept, judged), grade(kept, judged, strict=True)[2], *others]


def main() -> None:
    print("| Task | Precision | Recall | F1 | Strict F1 | No expansion | Two keywords | Score, ms | Glance, ms |")
    print("|---" * 9 + "|")
    rows = []
    for web in ("campus", "portal", "wiki"):
        pages = list(documents(web))
        for task in sorted((TESTWEB / "tasks").glob(f"{web}-*.toml")):
            settings = load_config(task).topic
            times = costs(build_topic(settings), pages)
            rows.append([*quality(settings, pages, judgments(task.stem)), *times])
            print(f"| {task.stem} |", " | ".join(f"{figure:.3f}" for figure in rows[-1]), "|", flush=True)
    print("| mean |", " | ".join(f"{figure:.3f}" for figure in np.mean(rows, axis=0)), "|")


if __name__ == "__main__":
    main()
