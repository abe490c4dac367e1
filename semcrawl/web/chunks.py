"""Undoes the chunked transfer encoding as browsers do: a line may end in a bare line feed.

aiohttp's parser stops at such a line, and warcio's leaves it in the text.
"""

import re

LONGEST_LINE = 4096  # a size and its extensions, which nobody uses
# The line break that ends one chunk, and the size of the next.
_SIZE = re.compile(rb"\r?\n[ \t]*([0-9a-fA-F]{1,16})[ \t]*(?:;[^\n]*)?\r?\n")
_TWO_LINES = re.compile(rb"(?:[^\n]*\n){2}")
_TRAILER = re.compile(rb"(?:[^\r\n]+\r?\n)*+\r?\n")


def begins_with_chunk(body: bytes) -> bool:
    return bool(_SIZE.match(b"\n" + body[:LONGEST_LINE]))


class Chunks:
    """Takes a body in pieces that may be cut anywhere."""

    def __init__(self) -> None:
        self.ended = False  # the last chunk has come
        self.ended_cleanly = False  # with its trailer, and nothing after that
        self.broken = False  # something else stood in the place of a size
        self._due = 0  # bytes of the current chunk
        self._line = b"\n"  # what has come since the last chunk

    def feed(self, data: bytes) -> bytes:
        """The content that these bytes add."""
        data, self._line = self._line + data, b""
        content, place = [], 0
        while place < len(data) and not (self.ended or self.broken):
            if self._due:
                content.append(piece := memoryview(data)[place : place + self._due])
                place += len(piece)
                self._due -= len(piece)
            elif line := _SIZE.match(data, place, place + LONGEST_LINE):
                place, self._due = line.end(), int(line[1], 16)
                self.ended = not self._due
                self.ended_cleanly = self.ended and bool(_TRAILER.fullmatch(data, place))
            elif _TWO_LINES.match(data, place) or len(data) - place >= LONGEST_LINE:
                self.broken = True
            else:
                self._line = data[place:]
                break
        return b"".join(content)
