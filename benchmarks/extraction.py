"""Main-text F1 and speed beside trafilatura's fast mode: `python -m benchmarks.extraction [--links]`.

With --links, semcrawl also resolves and describes every link, as in a crawl. trafilatura gives only text.
"""

import json
import lzma
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean
from time import process_time

from benchmarks.testweb import SHARED
from semcrawl.stages import finish
from semcrawl.web.reading.page import read_page

Page = dict[str, str]


def load_pages(shared: Path = SHARED) -> list[Page]:
    with lzma.open(shared / "extraction" / "pages.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def f1(found: str, truth: str) -> float:
    """Over the multisets of character bigrams, with whitespace removed."""
    a, b = (Counter(pairwise("".join(text.split()))) for text in (found, truth))
    return 2 * (a & b).total() / (a.total() + b.total()) if a else 0.0


def semcrawl_text(page: Page, with_links: bool = False) -> str:
    return finish(read_page(page["html"], page["url"], "utf-8", with_links=with_links)).document.text


def trafilatura_text(page: Page) -> str:
    import trafilatura

    return trafilatura.extract(page["html"], fast=True) or ""


def measure(extract: Callable[[Page], str], pages: list[Page]) -> tuple[list[float], float]:
    """Each page's F1, and the mean CPU milliseconds of one pass after one warm-up page."""
    extract(pages[0])
    start = process_time()
    texts = [extract(page) for page in pages]
    milliseconds = 1000 * (process_time() - start) / len(pages)
    return [f1(text, page["text"]) for text, page in zip(texts, pages, strict=True)], milliseconds


def main() -> None:
    ours = partial(semcrawl_text, with_links="--links" in sys.argv)
    everything = load_pages()
    print("language  extractor      F1  articles  forums     ms")
    totals = [0.0, 0.0]
    for language in ("zh", "en"):
        pages = [page for page in everything if page["language"] == language]
        times = []
        for name, extract in (("semcrawl", ours), ("trafilatura", trafilatura_text)):
            scores, milliseconds = measure(extract, pages)
            articles, forums = (
                mean(score for score, page in zip(scores, pages, strict=True) if page["kind"] == kind)
                for kind in ("article", "forum")
            )
            print(f"{language:9} {name:11} {mean(scores):.3f} {articles:9.3f} {forums:7.3f} {milliseconds:6.1f}")
            times.append(milliseconds)
        print(f"{language:9} semcrawl is {times[1] / times[0]:.1f} times as fast")
        totals = [total + time * len(pages) for total, time in zip(totals, times, strict=True)]
    print(f"all pages semcrawl is {totals[1] / totals[0]:.1f} times as fast")


if __name__ == "__main__":
    main()
