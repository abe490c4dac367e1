"""Mends the answers that browsers accept and aiohttp's parser refuses."""

import re

from aiohttp.client_proto import ResponseHandler

from semcrawl.web.chunks import Chunks
from semcrawl.web.headers import MAX_HEAD_BYTES, is_chunked, parse_head

_END = re.compile(rb"\n\r?\n")
_STATUS = re.compile(rb"HTTP/?(\S*)[ \t]+([1-9]\d\d)", re.IGNORECASE)
_PLAIN_PAGE = b"HTTP/1.0 200 OK\r\n\r\n"
_FRAMING = (b"content-length", b"transfer-encoding")


class ForgivingHandler(ResponseHandler):
    """Stands between the socket and the parser."""

    _head: bytes | None = None  # what has come of it so far; None once the body has begun
    _length: int | None = None  # how much of the body is still due, if that is known
    _chunks: Chunks | None = None

    def expect_answer(self) -> None:
        self._head, self._length, self._chunks = b"", None, None

    def data_received(self, data: bytes) -> None:
        head = b""
        if self._head is not None and data:
            head, data = self._split(self._head + data)
        body = self._in_tidy_chunks(self._chunks, data) if self._chunks else self._within_length(data)
        if head:
            super().data_received(head)
        super().data_received(body)

    def eof_received(self) -> None:
        if self._head:  # a redirect is sometimes sent without the blank line that should end it
            self.data_received(b"\r\n\r\n")

    def _split(self, data: bytes) -> tuple[bytes, bytes]:
        """The head and the body that the parser may see: nothing until the head is complete."""
        while True:
            data = self._head = data.lstrip(b"\r\n\t \xef\xbb\xbf")
            if data.startswith(b"<"):  # HTTP/0.9: a page with no head at all
                self._head = None
                return _PLAIN_PAGE, data
            end = _END.search(data, 0, MAX_HEAD_BYTES)
            if not end and len(data) < MAX_HEAD_BYTES and b"HTTP".startswith(data[:4].upper()):
                return b"", b""
            self._head = None
            if not end or not (status := _STATUS.match(data)):
                return b"\0", b""  # for the parser to refuse
            if not status[2].startswith(b"1"):  # "100 Continue" and its like come before the real answer
                return self._tidy_head(status[1], status[2], data[: end.start()]), data[end.end() :]
            data = data[end.end() :]

    def _tidy_head(self, version: bytes, status: bytes, head: bytes) -> bytes:
        fields = parse_head(head)
        lines = [b"HTTP/1.%d %b OK" % (version == b"1.1", status)]
        lines += [b"%b: %b" % field for field in fields if field[0] not in _FRAMING]
        if status in (b"204", b"304"):
            self._length = 0
        elif is_chunked(fields):
            self._chunks = Chunks()
            lines.append(b"transfer-encoding: chunked")
        elif (length := _declared_length(fields)) is not None:
            self._length = length
            lines.append(b"content-length: %d" % length)
        return b"\r\n".join([*lines, b"", b""])

    def _in_tidy_chunks(self, chunks: Chunks, data: bytes) -> bytes:
        content = chunks.feed(data)
        tidy = b"%x\r\n%b\r\n" % (len(content), content) if content else b""
        if chunks.broken and self.transport:
            self.transport.abort()  # so the reader learns that the body was cut short
        if not chunks.ended:
            return tidy
        self._chunks, self._length = None, 0
        if not chunks.ended_cleanly:
            self.force_close()
        return tidy + b"0\r\n\r\n"

    def _within_length(self, data: bytes) -> bytes:
        """Bytes past the declared length would be taken for another answer, and spoil this one."""
        if self._length is None:
            return data
        if len(data) > self._length:
            data = data[: self._length]
            self.force_close()
        self._length -= len(data)
        return data


def _declared_length(fields: list[tuple[bytes, bytes]]) -> int | None:
    declared = [value.partition(b",")[0].strip() for name, value in fields if name == b"content-length"]
    return next((int(digits) for digits in reversed(declared) if digits.isdigit() and len(digits) < 19), None)
