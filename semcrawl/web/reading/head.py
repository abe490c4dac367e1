"""What a page says in tags that a reader does not see: its title, metadata and orders to crawlers."""

import re
from dataclasses import dataclass, field

from semcrawl.web.reading.markup import Element
from semcrawl.web.reading.text import one_line

MAX_TITLE = 300  # characters; a longer one is a paragraph, or a <title> left open
MAX_META = 1000  # characters; more is keyword stuffing

_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_LINKED_AUTHOR = re.compile(r'"author"\s*:\s*\[?\s*\{[^{}]{0,300}?"name"\s*:\s*"([^"\\]{2,60})"')


@dataclass(slots=True)
class Head:
    title: str = ""
    base: str | None = None
    metas: dict[str, str] = field(default_factory=dict)  # by lower-case name
    robots: str = ""
    discussion: bool = False  # it declares itself a thread of a forum
    refresh: str | None = None
    feeds: list[str] = field(default_factory=list)
    scripts: list[Element] = field(default_factory=list)
    onload: str = ""
    password: bool = False  # it asks for one


def read_head(root: Element) -> Head:
    head = Head()
    for element in root.iter("title", "base", "meta", "link", "script", "time", "input", "body"):
        tag = element.tag
        if tag == "script":
            head.scripts.append(element)
            if element.get("type") == "application/ld+json":
                _read_linked_data(element.text or "", head)
        elif tag == "meta":
            _read_meta(element, head)
        elif tag == "link":
            if element.get("rel") == "canonical":
                head.metas.setdefault("og:url", element.get("href", ""))
            elif (
                element.get("type") in ("application/rss+xml", "application/atom+xml")
                or element.get("rel") == "sitemap"
            ):
                head.feeds.append(element.get("href", ""))
        elif tag == "input":
            head.password = head.password or element.get("type", "").lower() == "password"
        elif tag == "body":
            head.onload = head.onload or element.get("onload", "")
        elif tag == "time":
            if element.get("pubdate") is not None or element.get("itemprop") == "datePublished":
                head.metas.setdefault("datepublished", element.get("datetime", ""))
        elif tag == "title":
            head.title = head.title or one_line((element.text or "")[: 10 * MAX_TITLE])[:MAX_TITLE]
        elif head.base is None:
            head.base = element.get("href")
    return head


def description(head: Head) -> str:
    parts = (head.metas.get("keywords"), head.metas.get("description") or head.metas.get("og:description"))
    return "\n".join(one_line(part[:MAX_META]) for part in parts if part)


def _read_meta(element: Element, head: Head) -> None:
    content = element.get("content")
    if not content:
        return
    name = (element.get("name") or element.get("property") or element.get("itemprop") or "").lower()
    if name in ("robots", "semcrawl"):
        if not _in_noscript(element):
            head.robots += "," + content
    elif name:
        head.metas.setdefault(name, content)
    elif element.get("http-equiv", "").strip().lower() == "refresh" and not _in_noscript(element):
        head.refresh = head.refresh or content


def _read_linked_data(script: str, head: Head) -> None:
    for name, pattern in (("datepublished", _LINKED_DATE), ("article:author", _LINKED_AUTHOR)):
        if found := pattern.search(script):
            head.metas.setdefault(name, found[1])
    if "DiscussionForumPosting" in script or "QAPage" in script:
        head.discussion = True


def _in_noscript(element: Element) -> bool:
    return next(element.iterancestors("noscript"), None) is not None
