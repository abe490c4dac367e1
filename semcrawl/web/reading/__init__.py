"""Reading a response as a browser does: its text, its links, or the reason why it has none."""

import re
from dataclasses import dataclass
from pathlib import Path

from semcrawl.errors import FetchError, InputError
from semcrawl.outcomes import Outcome
from semcrawl.records import Document, Response
from semcrawl.stages import Stages, finish
from semcrawl.urls import canonical, identity
from semcrawl.web.reading import sitemaps
from semcrawl.web.reading.head import MAX_TITLE
from semcrawl.web.reading.markup import decode
from semcrawl.web.reading.media import is_markup, refuse_binary
from semcrawl.web.reading.notices import notice
from semcrawl.web.reading.page import Page, read_page
from semcrawl.web.reading.redirects import refresh_target, script_target
from semcrawl.web.reading.rules import check_rule
from semcrawl.web.reading.shells import is_shell
from semcrawl.web.reading.text import one_line, without_controls

__all__ = ["Reading", "check_rule", "read", "read_file", "read_in_stages"]

# Weights of all a page's text, three to a Han character.
BLANK_PAGE = 30  # "正在加载…" at most
LANDING_PAGE = 300  # "本站已迁移，正在跳转…" and a link

_MARKDOWN_OPENING = re.compile(r"\A(?:---\n[\w-]+:.*?\n---\n)?\s*(?:# )?", re.S)  # front matter, and a title's mark
_AGENT_PREFIX = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:(.*)", re.S)


@dataclass(frozen=True, slots=True)
class Reading:
    outcome: Outcome
    detail: str = ""
    document: Document | None = None  # with OK; with SITEMAP and NOINDEX it holds only links
    redirect: str | None = None  # canonical
    needs_extra: str | None = None  # the optional extra that would read it: "browser" if it is empty without JavaScript


def read(response: Response, main_text_rule: str | None = None) -> Reading:
    """What a 2xx response holds. Never raises."""
    return finish(read_in_stages(response, main_text_rule))


def read_in_stages(response: Response, main_text_rule: str | None) -> Stages[Reading]:
    try:
        return (yield from _read(response, main_text_rule))
    except FetchError as error:
        return Reading(error.outcome, error.detail)
    except Exception as error:  # whatever a page does to a parser, it costs that page alone
        return Reading(Outcome.UNREADABLE, one_line(f"{type(error).__name__}: {error}")[:MAX_TITLE])


def read_file(path: Path) -> Document:
    """A saved page or text file. Raises InputError if it is neither."""
    from semcrawl.files import read_text

    text = read_text(path)
    if path.suffix.lower() in (".md", ".markdown"):
        text = _MARKDOWN_OPENING.sub("", text, count=1)
    try:
        if is_markup(text, "text/html" if path.suffix.lower() in (".html", ".htm") else "text/plain"):
            return finish(read_page(text, "", "utf-8", with_links=False)).document
    except FetchError as error:
        raise InputError(f"{path}: {error.detail}. Save its text as a .txt file.") from error
    return _plain_document(text, "")


def _read(response: Response, rule: str | None) -> Stages[Reading]:
    url, body, content_type = response.url, response.body, response.headers.get("content-type", "")
    if body.startswith(sitemaps.GZIP_START):
        body = sitemaps.gunzip(body)
    refuse_binary(body, content_type)
    encoding, text = decode(content_type, body)
    orders = header_orders(response.headers.get("x-robots-tag", ""))
    if (listed := sitemaps.listed_links(text, url)) is not None:
        return Reading(Outcome.SITEMAP, document=Document(url, kind="list", links=listed))
    if not is_markup(text, content_type):
        return obeying(orders, _plain_document(text, url))
    page = yield from read_page(text, url, encoding, rule)
    yield
    if found := notice(page):
        return Reading(*found)
    if target := _redirect(page, response.headers.get("refresh"), encoding):
        return Reading(Outcome.REDIRECT, redirect=target)
    reading = obeying(orders + page.head.robots, page.document, "browser" if is_shell(page) else None)
    yield  # freeing the tree is a stage of its own
    return reading


def _redirect(page: Page, refresh_header: str | None, encoding: str) -> str | None:
    has_content = page.size > LANDING_PAGE
    href = refresh_target(refresh_header or page.head.refresh, has_content)
    if href is None and not has_content:
        href = script_target(
            page.head.scripts, page.head.onload, blank=page.size <= BLANK_PAGE and not page.document.links
        )
    target = canonical(href, page.base, encoding) if href else None
    return target if target and identity(target) != identity(page.document.url) else None


def header_orders(header: str) -> str:
    """The parts of X-Robots-Tag that speak to every crawler or to this one."""
    orders, ours = [], True
    for part in header.lower().split(","):
        if named := _AGENT_PREFIX.match(part):
            ours, part = named[1] == "semcrawl", named[2]
        if ours:
            orders.append(part)
    return ",".join(orders)


def obeying(orders: str, document: Document, needs_extra: str | None = None) -> Reading:
    words = set(re.findall(r"[\w-]+(?:\s*:\s*\w+)?", orders.lower())) if orders else set()
    if words & {"nofollow", "none"}:
        document.links, document.next_page = [], None
    if words & {"noindex", "none"}:
        return Reading(Outcome.NOINDEX, document=Document(document.url, kind=document.kind, links=document.links))
    return Reading(Outcome.OK, document=document, needs_extra=needs_extra)


def _plain_document(text: str, url: str) -> Document:
    text = without_controls("\n".join(line.rstrip() for line in text.splitlines())).strip("\n").rstrip()
    first, _, rest = text.partition("\n")
    is_title = rest and len(first) <= MAX_TITLE // 5 and not first.endswith(("。", ".", "，", ","))
    return Document(url, title=one_line(first) if is_title else "", text=text)
