"""Reads the files that users saved, and replaces files without ever leaving half of one."""

import os
import re
import shutil
import stat
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from semcrawl.errors import InputError, did_you_mean

# Without this hint the detector takes a few words of GBK for Korean.
_CHINESE_SITE = "http://example.cn/"
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")
_MISREAD = re.compile(r"[\ufffd\ue000-\ue7ff]")  # Big5 read as GBK falls into the private use area
_THREE_BYTES = re.compile(r"[^\x00-\u07ff]")  # or more, in UTF-8
_TWO_BYTE_RUN = re.compile(r"[\x80-\u07ff]+")
_MOST_CHANCE_WORDS = 4  # about one GBK word in forty is valid UTF-8, so more in a row are no chance
_WORD_SEPARATORS = re.compile(r"[,，、;；\t\n]")
_LONGEST_REASON = 240  # parsers quote whole lines, however long
_HELD_OPEN = "If Excel, WPS or another program has it open, close it there and try again"


def read_bytes(path: str | Path, limit_mb: float = 50) -> bytes:
    """A file's content, or an InputError that says why it cannot be had."""
    path = Path(path)
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"{path} is a folder. Name a file in it.")
        limit = int(limit_mb * 1_000_000)
        with path.open("rb") as file:
            # A pipe has no size, so it is read up to the limit.
            content = file.read(min(status.st_size or limit, limit) + 1)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist.{did_you_mean(path.name, names_beside(path))}") from None
    except PermissionError:
        raise InputError(f"{path} cannot be read. {_HELD_OPEN}; otherwise check its permissions.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{str(path)!r} cannot be read: {error}. Check the path.") from None
    if len(content) > limit:
        raise InputError(f"{path} is larger than the limit of {limit_mb:g} MB. Split it, or use a smaller file.")
    return content


def decode(content: bytes) -> tuple[str, str]:
    """The encoding of a user's text, and the text."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(None, content, url=_CHINESE_SITE)


def read_text(path: str | Path, limit_mb: float = 50) -> str:
    """The text of a file saved as UTF-8, GBK or UTF-16, with plain line feeds."""
    content = read_bytes(path, limit_mb)
    with parsing(path, "text"):
        encoding, text = decode(content)
    if _BINARY.search(text):
        raise InputError(
            f"{path} is not plain text: it may be a Word, Excel or zip file, or UTF-16 without a byte-order mark. "
            "Save it as text or CSV, in UTF-8."
        )
    damage = _MISREAD.search(text) if encoding == "gbk" or "\ufffd".encode() not in content else None
    if damage and (encoding == "gbk" or damage[0] == "\ufffd"):
        raise InputError(
            f"{path}, line {line_at(text, damage.start())}: this is not valid {encoding}. The file may be in Big5, "
            "mix encodings, or declare another than it has. Save it as UTF-8."
        )
    if encoding == "utf-8" and not content.startswith(BOM_UTF8) and _is_gbk_by_chance(text):
        raise InputError(
            f"{path} has so few Chinese characters that GBK (ANSI) cannot be told from UTF-8. "
            "Save it as UTF-8, with a byte-order mark if it is UTF-8 already."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _is_gbk_by_chance(text: str) -> bool:
    """A word or two of GBK may be valid UTF-8. Then it mixes alphabets: 皮影 reads as a Latin and a Cyrillic letter."""
    if text.isascii() or _THREE_BYTES.search(text):
        return False
    runs = _TWO_BYTE_RUN.findall(text)
    scripts = [{unicodedata.name(sign, "?").split()[0] for sign in run} for run in runs if len(run) > 1]
    return 0 < len(runs) == len(scripts) <= _MOST_CHANCE_WORDS and any(len(names) > 1 for names in scripts)


@contextmanager
def parsing(path: str | Path, kind: str, cure: str = "") -> Iterator[None]:
    """Turns whatever a parser raises on a bad file into an InputError."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a parser written in Rust panics with what is no Exception
        reason = " ".join(str(error).split())[:_LONGEST_REASON].rstrip(".") or type(error).__name__
        raise InputError(f"{path} is not valid {kind}: {printable(reason)}. {cure}".strip()) from None


def printable(text: str) -> str:
    """Text from a file, made safe to show in a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def line_at(text: str, offset: int) -> int:
    """The number of the line that holds an offset."""
    return text.count("\n", 0, offset) + 1


def split_words(text: str) -> list[str]:
    """The words or phrases of a list typed with Western or Chinese separators."""
    return [word for part in _WORD_SEPARATORS.split(text) if (word := part.strip())]


def table_separator(lines: Sequence[str], marks: str) -> str | None:
    """The mark that most lines hold. In a single column there is none, and a comma belongs to its cell."""
    counts = {mark: sum(mark in line for line in lines) for mark in marks}
    best = max(counts, key=counts.__getitem__)
    return best if 2 * counts[best] > len(lines) else None


def names_beside(path: Path) -> list[str]:
    """The names in a path's folder, among which a mistyped one may be found."""
    try:
        return [other.name for other in path.parent.iterdir()]
    except (OSError, ValueError):
        return []


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yields a temporary path to write, which takes the place of `path` only if the block succeeds."""
    target = Path(os.path.realpath(path))  # a link stays a link
    if target.exists() and not target.is_file():
        raise InputError(f"{path} is a folder or a device. Name a file to write.")
    # It keeps the suffix, by which some libraries choose a format.
    temporary = target.with_name(f".{target.stem[:40]}-{os.urandom(4).hex()}{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch()
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except PermissionError:
        raise InputError(f"{path} cannot be written. {_HELD_OPEN}; otherwise choose another name or folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}. Choose another place.") from None
    finally:
        with suppress(OSError):
            temporary.unlink()
