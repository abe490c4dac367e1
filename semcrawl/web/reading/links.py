"""A page's links, each with its anchor, the text around it, its group and its role."""

import re
from functools import lru_cache, partial
from itertools import accumulate, islice

from semcrawl.memo import Memo
from semcrawl.packing import SEPARATOR
from semcrawl.records import Link, LinkRole
from semcrawl.urls import MAX_URL_LENGTH, canonical, origin_of
from semcrawl.web.reading.layout import Layout
from semcrawl.web.reading.lines import ANCHOR_MARK
from semcrawl.web.reading.main_text import MainText
from semcrawl.web.reading.text import one_line, weight
from semcrawl.web.reading.tree import Attributes, Node, unspoiled

MAX_LINKS = 5000  # the largest portals' front pages have about 3,000
MAX_ANCHOR = 200  # characters
PICTURE_REACH = 20  # elements of an anchor, among which its picture stands
HAN_CONTEXT, LATIN_CONTEXT = 30, 60  # characters on each side: about a clause, or the next headline

_NOT_A_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|bmp|webp|svg|ico|tiff?|psd|zip|rar|7z|tar|t?gz|bz2|xz|iso|dmg|exe|msi|apk|ipa|jar|docx?|xlsx?"
    r"|pptx?|pps|wps|rtf|od[tsp]|caj|epub|mobi|mp[34g]|mpeg|m4[av]|wav|wm[av]|flac|og[gv]|avi|mov|mkv|flv|rm|rmvb|webm"
    r"|m3u8|swf|css|js|woff2?|ttf)$",
    re.I,
)
_FEED = re.compile(
    r"(?:\.rss|\.atom|/(?:rss|atom|feed)(?:\.xml|\.php|/)?|/rss/.*\.xml|sitemap[^/]*\.xml(?:\.gz)?)$", re.I
)
_PAGER = re.compile(
    r"\W*(?:[上下前后後]一?[页頁]|[尾末][页頁]|最[后後]一[页頁]|第? ?\d{1,3} ?[页頁]?"
    r"|(?:next|prev|previous|last)(?: page)?)\W*|[<>«»‹›]{1,2}",
    re.I,
)
_MAX_PAGER_ANCHOR = 16
_CUT_SHORT = ("...", "…")
_AROUND, _MAIN, _PAGINATION, _FRAME, _FEED_ROLE = (int(LinkRole(number)) for number in range(5))

_new_link = partial(tuple.__new__, Link)  # three times quicker than Link(…)

Target = tuple[str, bool]  # a URL, and whether it looks like a feed's


def find_links(layout: Layout, main: MainText, url: str, base: str, encoding: str, feeds: list[str]) -> list[Link]:
    """One link for each URL but the page's own, in reading order."""
    links = _anchored_links(layout, main, _targets([anchor[2] for anchor in layout.anchors], base, encoding), url)
    group = max((link.group for link in links.values()), default=-1) + 1 if feeds else 0
    for target in _targets(feeds[: MAX_LINKS - len(links)], base, encoding):
        if target and target[0] != url:
            links[target[0]] = Link(target[0], "", "", group, _FEED_ROLE)
    return list(links.values())


def _anchored_links(layout: Layout, main: MainText, targets: list[Target | None], url: str) -> dict[str, Link]:
    links: dict[str, Link] = {}
    if not any(targets):
        return links
    # Every second piece is an anchor. Anchors that touch are parted, or their ends would read as one word.
    pieces = " ".join(layout.lines.marked).replace(2 * ANCHOR_MARK, f"{ANCHOR_MARK} {ANCHOR_MARK}").split(ANCHOR_MARK)
    whole = "".join(pieces).replace(SEPARATOR, " ")
    ends = list(accumulate(map(len, pieces)))
    reach = LATIN_CONTEXT if _is_latin(whole) else HAN_CONTEXT
    group_of = [0] * len(targets)
    for group, members in enumerate(layout.groups):
        for member in members:
            group_of[member] = group
    groups: dict[int, int] = {}
    span, aside = main.span, main.aside
    places = zip(targets, layout.anchors, pieces[1::2], ends[::2], ends[1::2], group_of, strict=False)
    for target, (node, attributes, _, line), anchor, start, end, group in places:
        if target is None or target[0] == url:
            continue
        address, is_feed = target
        if (rel := attributes.get("rel")) and "nofollow" in rel.lower():
            continue
        role = _MAIN if line in span and not (aside and aside[line]) else _AROUND
        anchor = anchor.strip()
        if not anchor or anchor.endswith(_CUT_SHORT):
            anchor = max(anchor, label_of(node, attributes), key=len)
            if node.tag in ("frame", "iframe"):
                role = _FRAME
        if is_feed:
            role = _FEED_ROLE
        elif len(anchor) <= _MAX_PAGER_ANCHOR and _is_pager(anchor):
            role = _PAGINATION
        if (known := links.get(address)) is not None:
            if role <= known.role and len(anchor) <= len(known.anchor):
                continue
            role, anchor = max(role, known.role), max(known.anchor, anchor, key=len)
        elif len(links) == MAX_LINKS:
            break
        context = f"{whole[start - reach if start > reach else 0 : start]} {whole[end : end + reach]}"
        if not anchor.isprintable():
            anchor = one_line(anchor)
        links[address] = _new_link((address, anchor[:MAX_ANCHOR], context, groups.setdefault(group, len(groups)), role))
    return links


def _is_latin(text: str) -> bool:
    sample = text[::16]
    return weight(sample) < 1.5 * len(sample)


def label_of(anchor: Node, attributes: Attributes) -> str:
    """What an anchor's title, or its picture's, says."""
    label = attributes.get("title") or attributes.get("alt")
    if not label:
        image = next((node.attributes for node in islice(anchor.traverse(), PICTURE_REACH) if node.tag == "img"), {})
        label = image.get("alt") or image.get("title")
    return one_line(label) if label else ""


@lru_cache(maxsize=4096)
def _is_pager(anchor: str) -> bool:
    return bool(_PAGER.fullmatch(anchor))


def _targets(hrefs: list[str], base: str, encoding: str) -> list[Target | None]:
    """Resolves each href against no more of the base than it needs, so that a site's pages share the cached answers."""
    site = origin_of(base)
    scheme = base[: base.index(":")] + "://host"
    folder = base.partition("?")[0].rpartition("/")[0] + "/"
    targets: list[Target | None] = []
    for href in hrefs:
        first = href[:1]
        if first == "#" or not first or len(href) > 2 * MAX_URL_LENGTH:
            targets.append(None)
            continue
        if first == "/":
            needed = site
        elif href.startswith(("http://", "https://", "javascript:")):
            needed = scheme
        else:
            needed = base if first == "?" or first <= " " or ":" in href else folder
        targets.append(_known_targets[href, needed, encoding])
    return targets


def _target(href: str, base: str, encoding: str) -> Target | None:
    """The URL that an href leads to, or None if it is no page's."""
    url = canonical(unspoiled(href), base, encoding)
    if url is None:
        return None
    path = url.partition("?")[0]
    ending = path[max(path.find("/", 8), len(path) - 60) :]
    if _FEED.search(ending):
        return url, True
    return None if _NOT_A_PAGE.match(ending, max(ending.rfind("."), 0)) else (url, False)


_known_targets: Memo[tuple[str, str, str], Target | None] = Memo(lambda key: _target(*key), 16_384)
