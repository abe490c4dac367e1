"""Finds the earlier page, if any, that a new page is a copy of."""

from semcrawl.fingerprints import are_copies, band_keys
from semcrawl.frontier.keys import ABSENT, KeyIndex
from semcrawl.store.writer import Writer


class CopyFinder:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self.index = KeyIndex("copies")

    def original_of(self, url_id: int, fingerprint: bytes) -> int | None:
        """The first page with this text. If there is none, this page is remembered as that one."""
        if not fingerprint:
            return None
        candidates = {key: self.index.find_one(key) for key in band_keys(fingerprint)}
        for candidate in sorted(set(candidates.values()) - {ABSENT, url_id}):
            if (earlier := self._writer.fingerprint(candidate)) and are_copies(fingerprint, earlier):
                return candidate
        for key, candidate in candidates.items():
            if candidate == ABSENT:
                self.index.add_one(key, url_id)
        return None
