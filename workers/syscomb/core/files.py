"""Files: the one place where bytes become text, and where output is written."""

import codecs
import errno
import gzip
import io
import os
import shutil
import sys
import tomllib
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, zip_longest
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from syscomb.core.errors import SyscombError
from syscomb.core.limits import MAX_CATALOGUE_BYTES, MAX_SEGMENT_BYTES

STANDARD_STREAM = Path("-")
_START_BYTES = 65536


class Layout(NamedTuple):
    """How a text file was saved, so that it can be written back alike."""

    marked: bool  # with a byte-order mark
    line_end: str

    def encode(self, text: str, encoding: str = "utf-8") -> bytes:
        # A JSON file may hold half a surrogate pair, which this spells as JSON does.
        return codecs.BOM_UTF8 * self.marked + text.replace("\n", self.line_end).encode(encoding, "backslashreplace")


@contextmanager
def _open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        if path == STANDARD_STREAM:
            yield sys.stdin.buffer
        else:
            with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
                yield cast(IO[bytes], stream)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise SyscombError(f"{path}: damaged gzip data ({error}); compress the file again") from None
    except OSError as error:
        raise SyscombError(f"{path}: cannot be read ({error.strerror}); check the path") from None


def read_start(path: Path) -> str:
    """Enough to tell the format, with a character for each byte. Nothing of a pipe, which can be read only once."""
    if path == STANDARD_STREAM or not path.is_file():
        return ""
    with _open_bytes(path) as stream:
        return start_of(stream.read(_START_BYTES) + stream.readline(_START_BYTES * 64))


def start_of(data: bytes) -> str:
    return data[: _START_BYTES * 65].removeprefix(codecs.BOM_UTF8).decode("latin-1")


def read_bytes(path: Path) -> bytes:
    with _open_bytes(path) as stream:
        data = stream.read(MAX_CATALOGUE_BYTES + 1)
    if len(data) > MAX_CATALOGUE_BYTES:
        raise SyscombError(f"{path}: is over the limit of {MAX_CATALOGUE_BYTES >> 20} MiB; split it")
    return data


def decode_text(data: bytes, path: Path, encoding: str = "utf-8") -> tuple[str, Layout]:
    """A whole file's text, with a line feed for every kind of line end."""
    reader = io.TextIOWrapper(io.BytesIO(data.removeprefix(codecs.BOM_UTF8)), encoding)
    try:
        text = reader.read()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SyscombError(f"{path}: line {line} is not valid {encoding.upper()}; save the file as UTF-8") from None
    if 3 * text.count("\0") > len(text):
        raise SyscombError(f"{path}: is full of NUL bytes, as UTF-16 is; save the file as UTF-8")
    return text, Layout(data.startswith(codecs.BOM_UTF8), "\r\n" if b"\r\n" in data else "\n")


def read_lines(path: Path, max_bytes: int = MAX_SEGMENT_BYTES) -> Iterator[str]:
    """Stream the lines of a UTF-8 file, of a .gz file or of `-`. Only a line feed ends a line."""
    number = 0
    try:
        with _open_bytes(path) as stream:
            while raw := stream.readline(max_bytes + 3):
                number += 1
                if number == 1 and not raw.endswith(b"\n") and raw.count(b"\r") > 1:
                    raise SyscombError(f"{path}: its lines end in carriage returns alone; save it with line feeds")
                raw = raw.removesuffix(b"\n").removesuffix(b"\r")
                if len(raw) > max_bytes:
                    raise SyscombError(f"{path}: line {number} is over the limit of {max_bytes // 1024} KiB; split it")
                line = raw.decode().removeprefix("\ufeff")
                if number == 1 and 3 * line.count("\0") > len(line):  # real outputs have the odd NUL
                    raise SyscombError(f"{path}: is full of NUL bytes, as UTF-16 is; save the file as UTF-8")
                yield line
    except UnicodeDecodeError:
        raise SyscombError(f"{path}: line {number} is not valid UTF-8; save the file as UTF-8") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(read_lines(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SyscombError(f"{path}: is not valid TOML ({error}); mend it") from None


def read_in_step(paths: Sequence[Path]) -> Iterator[tuple[str, ...]]:
    """Stream line i of every file together. Fail if they differ in length, by more than blank lines at the end."""
    readers = [read_lines(path) for path in paths]
    for done, lines in enumerate(zip_longest(*readers)):
        if None in lines:
            surplus = [
                _count(chain([line], rest)) if line is not None else (0, 0)
                for line, rest in zip(lines, readers, strict=True)
            ]
            if not any(with_text for _, with_text in surplus):
                return
            counts = [done + more for more, _ in surplus]
            usual = max(counts, key=counts.count)
            odd = next(index for index, count in enumerate(counts) if count != usual)
            raise SyscombError(
                f"{paths[odd]}: has {counts[odd]} lines, but {paths[counts.index(usual)]} has {usual}; "
                "every file needs one line per segment"
            )
        yield lines


def _count(lines: Iterator[str]) -> tuple[int, int]:
    """All the lines, and those with text."""
    has_text = Counter(bool(line.strip()) for line in lines)
    return has_text.total(), has_text[True]


@contextmanager
def _naming_a_full_disk(name: object) -> Iterator[None]:
    """A failed write, unlike a failed open, does not say which file it was."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        where = error.filename or name
        raise SyscombError(
            f"{where}: cannot be written ({error.strerror}); make room, or choose another path"
        ) from None


@contextmanager
def write_atomically(
    path: Path | None, may_replace: Callable[[Path, Path], bool] = lambda draft, target: True
) -> Iterator[IO[bytes]]:
    """Write to standard output, or to a file that appears only once it is whole, with the mode that it had."""
    if path is None or path == STANDARD_STREAM:
        with _naming_a_full_disk("standard output"):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return
    in_place = path.exists() and not path.is_file()  # a device or a pipe must not be replaced
    target = path if in_place else path.resolve()
    draft = target if in_place else target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        stream = draft.open("wb")
    except OSError as error:
        raise SyscombError(f"{path}: cannot be written ({error.strerror}); choose another path") from None
    try:
        with _naming_a_full_disk(path), stream:
            if not in_place and target.exists():
                with suppress(OSError):  # some file systems have no modes
                    shutil.copymode(target, draft)
            yield stream
        if not in_place and may_replace(draft, target):
            draft.replace(target)
    finally:
        if not in_place:
            draft.unlink(missing_ok=True)
