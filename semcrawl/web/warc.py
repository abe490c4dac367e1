"""Finds and opens the answers recorded in a WARC file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from warcio.bufferedreaders import DecompressingBufferedReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader

from semcrawl.errors import InputError
from semcrawl.web.bodies import GZIP_MAGIC
from semcrawl.web.chunks import Chunks, begins_with_chunk
from semcrawl.web.headers import MAX_HEAD_BYTES, is_chunked, parse_head

READ_BYTES = 256 * 1024  # most pages come in one read
INDEX_READ_BYTES = 4096  # holds a record's headers, which are all that indexing needs
_STATUS = re.compile(rb"HTTP/\S+\s+(\d{3})")


class Capture(NamedTuple):
    """Where one answer lies."""

    path: Path
    offset: int
    url: str
    status: int
    digest: str | None  # of the body
    body_at: str | None  # for a revisit, which has no body of its own: the URL that it was first seen under


class Recorded(NamedTuple):
    headers: list[tuple[bytes, bytes]]
    body: Iterator[bytes]  # with the transfer encoding undone; raises EOFError after a body that was cut short


def captures(path: Path) -> Iterator[Capture]:
    offset = 0
    try:
        with path.open("rb") as file:
            compressed = file.read(len(GZIP_MAGIC)) == GZIP_MAGIC
            size = path.stat().st_size
            while offset < size:
                reader, record = _record_at(file, offset, READ_BYTES if compressed else INDEX_READ_BYTES)
                if capture := _capture(path, offset, record):
                    yield capture
                offset = _end_of_member(path, file, reader, record) if compressed else _end(file, reader, record)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Give the path of a WARC file.") from None
    except (ArchiveLoadFailed, EOFError, ValueError):
        problem = f"is damaged at byte {offset}" if offset else "is not a WARC file"
        raise InputError(f"{path}: {problem}. Give a sound .warc or .warc.gz file; unzip a .wacz first.") from None


def open_capture(file: BinaryIO, capture: Capture) -> Recorded:
    _, record = _record_at(file, capture.offset, READ_BYTES)
    stream = record.raw_stream
    cut_short = record.rec_headers.get_header("WARC-Truncated") is not None
    if record.rec_type == "resource":
        return Recorded([(b"content-type", (record.content_type or "").encode())], _body(stream, False, cut_short))
    head = bytearray()
    while len(head) < MAX_HEAD_BYTES and (line := stream.readline(MAX_HEAD_BYTES)).strip():
        head += line
    headers = parse_head(bytes(head))
    return Recorded(headers, _body(stream, is_chunked(headers), cut_short))


def _body(stream: Any, chunked: bool, cut_short: bool) -> Iterator[bytes]:
    block = stream.read(READ_BYTES)
    # Some archivers undo the chunks and keep the header.
    chunks = Chunks() if chunked and begins_with_chunk(block) else None
    while block:
        yield chunks.feed(block) if chunks else block
        block = stream.read(READ_BYTES)
    if cut_short or stream.limit > 0 or (chunks and not chunks.ended):
        raise EOFError


def _record_at(file: BinaryIO, offset: int, block_size: int) -> tuple[Any, Any]:
    file.seek(offset)
    reader = DecompressingBufferedReader(file, block_size=block_size)
    first_line = reader.readline(INDEX_READ_BYTES)
    record = ArcWarcRecordLoader().parse_record_stream(reader, first_line, "warc", no_record_parse=True)
    if record.length is None:
        raise ValueError("a record needs a length")
    return reader, record


def _capture(path: Path, offset: int, record: Any) -> Capture | None:
    field = record.rec_headers.get_header
    url = field("WARC-Target-URI")
    if not url or record.rec_type not in ("response", "resource", "revisit"):
        return None
    status = 200
    if record.rec_type != "resource" and record.length:
        if not (line := _STATUS.match(record.raw_stream.readline(MAX_HEAD_BYTES))):
            return None  # a DNS look-up, say
        status = int(line[1])
    body_at = field("WARC-Refers-To-Target-URI", url).strip("<>") if record.rec_type == "revisit" else None
    return Capture(path, offset, url, status, field("WARC-Payload-Digest"), body_at)


def _end(file: BinaryIO, reader: Any, record: Any) -> int:
    """Where the next record begins. warcio's own iterator would read every body to get there."""
    end: int = file.tell() - reader.rem_length() + record.raw_stream.limit
    file.seek(end)
    following = file.read(INDEX_READ_BYTES)
    return end + len(following) - len(following.lstrip())


def _end_of_member(path: Path, file: BinaryIO, reader: Any, record: Any) -> int:
    while record.raw_stream.read(READ_BYTES):
        pass
    while rest := reader.read(READ_BYTES):
        if rest.strip():
            raise InputError(f"{path}: is compressed as a whole, not record by record. Decompress it and give that.")
    end: int = file.tell() - reader.rem_length()
    return end
