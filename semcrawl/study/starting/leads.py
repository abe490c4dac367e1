"""Addresses that may become seeds, freed from the redirect links in which search engines wrap them."""

import base64
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from semcrawl.urls import canonical
from semcrawl.web.reading.text import one_line

LONGEST_TEXT = 500  # characters of a title or snippet
# Links that only the engine itself can follow, and the stand-ins that Baidu gives its own boxes.
_OPAQUE = re.compile(
    r"""https?://(?:
        (?:www\.|m\.)?baidu\.com/(?:(?:link|baidu\.php|s)\?|from=)
      | [^/]*\b(?:ubs|lightapp|recommend_list)\.baidu\.com/
      | (?:\w+\.)?bing\.com/(?:ck/a|aclk|aclick|alink/link|search)\?
      | (?:www\.)?(?:sogou|so)\.com/link\?
    )""",
    re.VERBOSE,
)
_BING_CLICK = re.compile(r"https?://(?:\w+\.)?bing\.com/ck/a\?")


@dataclass(frozen=True, slots=True)
class Lead:
    url: str
    title: str
    snippet: str
    source: str  # the query or the file
    rank: int | None  # from 1, among a search's results; bookmarks and lists have no order of merit


@dataclass(slots=True)
class Leads:
    found: list[Lead] = field(default_factory=list)
    unresolved: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def messages(self) -> list[str]:
        note = f"Results whose true address could not be resolved: {self.unresolved:,}. They are left out."
        return [*self.notes, *[note] * bool(self.unresolved)]

    def add(self, url: str | None, source: str, title: str = "", snippet: str = "", rank: int | None = None) -> None:
        """Record a result, or count it as unresolved if it has no URL."""
        if url is None:
            self.unresolved += 1
        else:
            self.found.append(Lead(url, _tidy(title), _tidy(snippet), source, rank))


def true_address(link: str) -> str | None:
    """The canonical URL that a link stands for. None if it is no web address, or only a search engine could tell."""
    url = canonical(_encodable(link))
    if url and _BING_CLICK.match(url):
        url = _bing_target(url)
    return None if url is None or _OPAQUE.match(url) else url


def _bing_target(url: str) -> str | None:
    """Bing's `u` is "a1" and then the address, in URL-safe base64 without its padding."""
    wrapped = parse_qs(urlsplit(url).query).get("u", [""])[0]
    try:
        return canonical(base64.urlsafe_b64decode(wrapped[2:] + "==").decode("utf-8")) if wrapped[:2] == "a1" else None
    except ValueError:
        return None


def _tidy(text: str) -> str:
    return _encodable(one_line(text)[:LONGEST_TEXT])


def _encodable(text: str) -> str:
    """JSON can hold half of a character, where a snippet was cut."""
    return text.encode("utf-8", "ignore").decode("utf-8")
