"""Redirects that stand in a page rather than in its status."""

import re

from semcrawl.web.reading.tree import Node

PROMPT_SECONDS = 1  # a refresh this quick leaves no time to read, whatever the page holds
MAX_WAIT_SECONDS = 30  # a slower one is a slide show or a session's end, and no redirect
MAX_LANDING_SCRIPT = 4000  # characters; a longer script is an application

_REFRESH = re.compile(
    r"""\s*(\d{1,9}|(?=\.))[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.I | re.S
)
_JUMP = re.compile(
    r"""\b(?:location(?:\.href)?\s*=|location\.(?:replace|assign)\s*\(|window\.navigate\s*\()\s*(["'])([^"'\n]+)\1(?!\s*\+)"""
)
_SCRIPT_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|(?<![^\s;{}])//[^\n]*", re.S)
_CONDITION = re.compile(r"\bif\s*\(|\bfunction\s+\w|click", re.I)


def refresh_target(refresh: str | None, has_content: bool) -> str | None:
    """Where a Refresh header or meta tag leads, unless it lets the reader read this page first."""
    found = _REFRESH.match(refresh or "")
    if found is None or int(found[1] or 0) > (PROMPT_SECONDS if has_content else MAX_WAIT_SECONDS):
        return None
    return (found[2] or found[3] or found[4] or "").strip() or None


def script_target(scripts: list[Node], onload: str, blank: bool) -> str | None:
    """Where the scripts of a landing page lead. A jump under a condition counts only on a blank page."""
    sources = [code for script in scripts if len(code := script.text()) <= MAX_LANDING_SCRIPT]
    for source in (*sources, onload[:MAX_LANDING_SCRIPT]):
        code = _SCRIPT_COMMENT.sub("", source)
        jumps = _JUMP.findall(code)
        if jumps and (blank or not _CONDITION.search(code)):
            # Of a phone's address and a desktop's, the desktop's is in the `else`.
            return str(jumps[-1][1]).replace("\\/", "/")
    return None
