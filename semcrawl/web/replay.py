"""The transport that answers from WARC files, with no network."""

from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import BinaryIO

import httpx

from semcrawl.errors import FetchError, InputError
from semcrawl.outcomes import Outcome
from semcrawl.urls import canonical, identity
from semcrawl.web.warc import Capture, Recorded, captures, open_capture

_OF_THE_BODY = (b"content-encoding", b"content-length", b"transfer-encoding")


class ReplayTransport(httpx.AsyncBaseTransport):
    """Of several captures of a URL, the first that succeeded is replayed. It holds no file open between requests."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._by_url: dict[str, Capture] = {}
        self._by_digest: dict[str | None, Capture] = {}
        revisits = []
        for path in paths:
            found = [(url, capture) for capture in captures(path) if (url := canonical(capture.url))]
            if not found:
                raise InputError(f"{path}: holds no web pages. Give a WARC file with response records.")
            for url, capture in found:
                if capture.body_at:
                    revisits.append((url, capture))
                    continue
                _offer(self._by_url, url, capture)
                if capture.digest:
                    self._by_digest.setdefault(capture.digest, capture)

        self._originals: dict[Capture, Capture] = {}  # of the revisits
        for url, revisit in revisits:
            original = self._by_digest.get(revisit.digest) or self._by_url.get(canonical(revisit.body_at or "") or "")
            if original := original and self._originals.get(original, original):
                if revisit.status == 304:
                    _offer(self._by_url, url, original)
                else:
                    self._originals[revisit] = original
                    _offer(self._by_url, url, revisit)

        self._by_identity: dict[str, Capture] = {}
        for url, capture in self._by_url.items():
            _offer(self._by_identity, identity(url), capture)

    def urls(self) -> list[str]:
        """The canonical URLs that were answered with success, in the archive's order, revisits last."""
        return [url for url, capture in self._by_url.items() if _succeeded(capture)]

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url = canonical(str(request.url))
        # The exact URL comes first: it may have redirected to another spelling of itself.
        capture = url and (self._by_url.get(url) or self._by_identity.get(identity(url)))
        if not capture:
            raise FetchError(Outcome.NOT_IN_ARCHIVE)
        original = self._originals.get(capture, capture)
        body = _Body(original)
        headers = body.recorded.headers
        if original is not capture:
            with capture.path.open("rb") as file:
                own = [pair for pair in open_capture(file, capture).headers if pair[0] not in _OF_THE_BODY]
            headers = own + [pair for pair in headers if pair[0] in _OF_THE_BODY] if own else headers
        return httpx.Response(capture.status, headers=headers, stream=body)


class _Body(httpx.AsyncByteStream):
    def __init__(self, capture: Capture) -> None:
        self._file: BinaryIO = capture.path.open("rb")
        try:
            self.recorded: Recorded = open_capture(self._file, capture)
        except Exception:
            self._file.close()
            raise

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            for block in self.recorded.body:
                yield block
        except EOFError:
            raise httpx.ReadError("the record was cut short") from None

    async def aclose(self) -> None:
        self._file.close()


def _succeeded(capture: Capture) -> bool:
    return 200 <= capture.status < 300


def _offer(index: dict[str, Capture], key: str, capture: Capture) -> None:
    if key not in index or (_succeeded(capture) and not _succeeded(index[key])):
        index[key] = capture
