"""What a page says in tags that a reader does not see: its title, metadata and orders to crawlers."""

import re
from dataclasses import dataclass, field

from semcrawl.web.reading.text import one_line
from semcrawl.web.reading.tree import Attributes, Node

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
    scripts: list[Node] = field(default_factory=list)
    onload: str = ""
    password: bool = False  # it asks for one


def read_head(root: Node, unseen: list[tuple[str, Node]]) -> Head:
    head = Head()
    for tag, node in unseen:
        if tag == "script":
            head.scripts.append(node)
            if node.attributes.get("type") == "application/ld+json":
                _read_linked_data(node.text(), head)
        elif tag == "meta":
            _read_meta(node.attributes, head)
        elif tag == "link":
            _read_link(node.attributes, head)
        elif tag == "input":
            head.password = head.password or (node.attributes.get("type") or "").lower() == "password"
        elif tag == "time":
            if "pubdate" in (attributes := node.attributes) or attributes.get("itemprop") == "datePublished":
                head.metas.setdefault("datepublished", attributes.get("datetime") or "")
        elif tag == "title":
            head.title = head.title or one_line(node.text()[: 10 * MAX_TITLE])[:MAX_TITLE]
        elif tag == "base" and head.base is None:
            head.base = node.attributes.get("href")
    if body := root.parser.body:
        head.onload = body.attributes.get("onload") or ""
    return head


def description(head: Head) -> str:
    parts = (head.metas.get("keywords"), head.metas.get("description") or head.metas.get("og:description"))
    return "\n".join(one_line(part[:MAX_META]) for part in parts if part)


def _read_meta(meta: Attributes, head: Head) -> None:
    content = meta.get("content")
    if not content:
        return
    name = (meta.get("name") or meta.get("property") or meta.get("itemprop") or "").lower()
    if name in ("robots", "semcrawl"):
        head.robots += "," + content
    elif name:
        head.metas.setdefault(name, content)
    elif (meta.get("http-equiv") or "").strip().lower() == "refresh":
        head.refresh = head.refresh or content


def _read_link(link: Attributes, head: Head) -> None:
    if link.get("rel") == "canonical":
        head.metas.setdefault("og:url", link.get("href") or "")
    elif link.get("type") in ("application/rss+xml", "application/atom+xml") or link.get("rel") == "sitemap":
        head.feeds.append(link.get("href") or "")


def _read_linked_data(script: str, head: Head) -> None:
    for name, pattern in (("datepublished", _LINKED_DATE), ("article:author", _LINKED_AUTHOR)):
        if found := pattern.search(script):
            head.metas.setdefault(name, found[1])
    if "DiscussionForumPosting" in script or "QAPage" in script:
        head.discussion = True
