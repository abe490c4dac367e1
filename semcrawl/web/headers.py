"""Header values, on their way out and in."""

import re
from collections.abc import Iterable
from datetime import UTC
from email.utils import parsedate_to_datetime
from urllib.parse import quote, quote_from_bytes

from semcrawl import __version__
from semcrawl.errors import InputError
from semcrawl.settings import HostSettings
from semcrawl.web.robots import PRODUCT

MAX_HEAD_BYTES = 256 * 1024  # of a status line and headers; Chrome's limit

_FIELD = re.compile(rb"\n([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)")
_CONTROLS = bytes(range(9)) + bytes(range(11, 32)) + b"\x7f"
_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_FRAMING = frozenset({"content-length", "transfer-encoding", "upgrade", "expect"})
_ASCII = "".join(map(chr, range(32, 127)))
_HOLDS_URL = frozenset({"location", "refresh", "link"})


def standard_headers(contact: str) -> dict[str, str]:
    contact = quote(" ".join(contact.split()), safe=_ASCII)
    return {
        "User-Agent": f"{PRODUCT}/{__version__}" + (f" (+{contact})" if contact else ""),
        "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
        "Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8",
        "Accept-Encoding": "gzip, deflate, br",
    }


def configured_headers(host: str, settings: HostSettings) -> dict[str, str]:
    """A host's own headers, its cookies among them. Messages never show a value: it may be a password."""
    for kind, pairs in (("headers", settings.headers), ("cookies", settings.cookies)):
        for name, value in pairs.items():
            place = f'[hosts."{host}"] {kind}: {name.partition(":")[0].partition("=")[0]!r}'
            if not _NAME.fullmatch(name):
                raise InputError(f'{place} is not a valid name. Write each as name = "value".')
            if not value.isprintable() or (kind == "cookies" and ";" in value):
                raise InputError(f"{place} holds a line break or another separator. Give each its own name and value.")
            if kind == "headers" and name.lower() in _FRAMING:
                raise InputError(f"{place} cannot be set. Remove it.")
    headers = {name.title(): value.strip() for name, value in settings.headers.items()}
    if settings.cookies:
        cookies = [f"{name}={value}" for name, value in settings.cookies.items()]
        headers["Cookie"] = "; ".join(filter(None, [headers.get("Cookie"), *cookies]))
    return headers


def parse_head(head: bytes) -> list[tuple[bytes, bytes]]:
    """The lower-case names and the values after a status line. Other lines are skipped, as browsers do."""
    unfolded = head.translate(None, _CONTROLS).replace(b"\n\t", b" ").replace(b"\n ", b" ")
    return [(name.lower(), value.strip()) for name, value in _FIELD.findall(unfolded)]


def is_chunked(fields: Iterable[tuple[bytes, bytes]]) -> bool:
    return any(name == b"transfer-encoding" and b"chunked" in value.lower() for name, value in fields)


def received_headers(raw: Iterable[tuple[bytes, bytes]]) -> dict[str, str]:
    """A response's headers by lower-case name, without its cookies."""
    headers: dict[str, str] = {}
    for raw_name, raw_value in raw:
        name = raw_name.decode("latin-1").lower()
        if name in ("set-cookie", "set-cookie2"):
            continue
        # A browser sends the bytes of a Location back as they came, whatever their encoding.
        value = quote_from_bytes(raw_value, _ASCII) if name in _HOLDS_URL else raw_value.decode("utf-8", "replace")
        if name not in headers or name == "content-type":
            headers[name] = value
        elif name in ("content-encoding", "x-robots-tag", "link", "cache-control"):
            headers[name] += f", {value}"
    return headers


def http_date(text: str) -> float | None:
    """Seconds since 1970, or None if `text` is no date."""
    try:
        date = parsedate_to_datetime(text)
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None
