"""What passes between the coordinator and a worker: a job goes out, and a visit comes back."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semcrawl.outcomes import Outcome
from semcrawl.records import Document, Score

WORD_SLOTS = 1 << 16  # words are hashed to 16 bits, and 0 stands for no word
ANCHOR_WORDS = 16  # enough for a headline
ALL_TERMS, KEYWORDS, PARTIAL = range(3)  # the columns of a glance at a short text


class Job(NamedTuple):
    """One request."""

    url: str
    robots: bool = False
    sitemaps: tuple[str, ...] = ()  # named by robots.txt, and to be counted among this page's links
    etag: str | None = None
    last_modified: str | None = None
    revisit: bool = False  # the page is stored already, so only a whole answer will do


@dataclass(frozen=True, slots=True)
class Signals:
    """A page and its links as numbers: all that a strategy sees. The link arrays have one row a link."""

    relevance: float
    keyword_relevance: float
    words: NDArray[np.uint16]  # hashed words and Han bigrams of the title and the opening text, with repeats
    anchor: NDArray[np.float32]  # a glance at each anchor
    context: NDArray[np.float32]  # a glance at the text around it
    anchor_words: NDArray[np.uint16]  # ANCHOR_WORDS hashed words a link, padded with 0
    group: NDArray[np.uint16]
    role: NDArray[np.uint8]


@dataclass(frozen=True, slots=True)
class Content:
    """What was read from a page, a sitemap or a feed."""

    document: Document  # without its links, which travel in the compact forms below
    score: Score
    fingerprint: bytes
    signals: Signals
    link_urls: list[str]
    link_keys: NDArray[np.uint64]
    packed_links: bytes


@dataclass(frozen=True, slots=True)
class Visit:
    """How a job ended."""

    outcome: Outcome
    detail: str = ""
    status: int | None = None  # None if the server never answered
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""  # compressed
    content: Content | None = None
    redirect: str | None = None
    retry_after: float | None = None
    needs_extra: str | None = None  # the optional extra that would have read this page
