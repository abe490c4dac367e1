"""What a fetched page is made of: the records that pass between `web`, `topic` and `store`."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

PageKind = Literal["article", "list"]
PageField = Literal["url", "title", "headings", "meta", "body"]


@dataclass(frozen=True, slots=True)
class Response:
    """An HTTP answer, with its content encoding undone."""

    url: str
    status: int
    headers: dict[str, str]  # lower-case names, and never Set-Cookie
    body: bytes
    truncated: bool = False  # the connection ended before the body did

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


class LinkRole(IntEnum):
    """Where a link stands on its page. The values are stored in crawls."""

    AROUND = 0  # menus, sidebars and footers
    MAIN = 1  # inside the main text or the main list
    PAGINATION = 2  # another page of the same list or article
    FRAME = 3
    FEED = 4  # points to a sitemap or feed
    LISTED = 5  # an entry of a sitemap or feed


class Link(NamedTuple):
    url: str  # canonical
    anchor: str
    context: str  # the text just before and after the anchor, without the anchor; it is matched, and never shown
    group: int  # links of one list, menu or paragraph share a number, counted from 0 on each page
    role: int  # a LinkRole


@dataclass(slots=True)
class Document:
    """A page as a reader sees it. Its text keeps the page's own characters and line breaks."""

    url: str = ""
    title: str = ""
    text: str = ""
    headings: str = ""  # one a line
    meta: str = ""  # meta keywords and description
    kind: PageKind = "article"
    published: str | None = None  # ISO 8601
    author: str | None = None
    next_page: str | None = None  # where this same article goes on
    links: list[Link] = field(default_factory=list)  # in reading order, one for each URL


class Match(NamedTuple):
    """One term found on a page."""

    term: str
    concept: str  # the keyword or concept that it speaks for
    weight: float  # negative for an excluded word
    fields: dict[PageField, int]  # how often it stands in each


@dataclass(frozen=True, slots=True)
class Score:
    relevance: float
    keyword_relevance: float  # what the keywords would give with no expansion
    matches: list[Match]  # strongest evidence first
    concepts: list[str]  # labels of the ontology's concepts that the page speaks of, strongest first
