"""The compact forms in which bodies and links travel and are stored. They are part of the stored format."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

LEVEL = 1  # higher levels save a tenth of the disk for twice the CPU
SEPARATOR = "\x1f"  # no anchor or context may hold it


class _Codecs(threading.local):
    """A zstd context is worth keeping, and is not safe to share between threads."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=LEVEL)
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = _Codecs()


def compress(data: bytes) -> bytes:
    return _codecs.compressor.compress(data)


def decompress(data: bytes) -> bytes:
    return _codecs.decompressor.decompress(data) if data else b""


class LinkColumns(NamedTuple):
    """A page's links without their URLs, one sequence a field."""

    anchors: Sequence[str]
    contexts: Sequence[str]
    groups: NDArray[np.uint16]
    roles: NDArray[np.uint8]


def pack_links(links: LinkColumns) -> bytes:
    texts = SEPARATOR.join([*links.anchors, *links.contexts]).encode("utf-8", "replace")
    return compress(links.groups.astype("<u2").tobytes() + links.roles.tobytes() + texts)


def unpack_links(packed: bytes, count: int) -> LinkColumns:
    data = decompress(packed)
    texts = data[3 * count :].decode("utf-8").split(SEPARATOR)
    groups = np.frombuffer(data, "<u2", count)
    roles = np.frombuffer(data, np.uint8, count, offset=2 * count)
    return LinkColumns(texts[:count], texts[count : 2 * count], groups, roles)
