"""Line files: the one place where bytes become text, and where output is written."""

import gzip
import os
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import zip_longest
from pathlib import Path
from typing import IO, cast

from syscomb.errors import SyscombError
from syscomb.limits import MAX_SEGMENT_BYTES

STANDARD_STREAM = Path("-")


def _open_bytes(path: Path) -> AbstractContextManager[IO[bytes]]:
    if path == STANDARD_STREAM:
        return nullcontext(sys.stdin.buffer)
    return cast(IO[bytes], gzip.open(path)) if path.suffix == ".gz" else path.open("rb")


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
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise SyscombError(f"{path}: damaged gzip data ({error}); compress the file again") from None
    except OSError as error:
        raise SyscombError(f"{path}: cannot be read ({error.strerror}); check the path") from None


def read_in_step(paths: Sequence[Path]) -> Iterator[tuple[str, ...]]:
    """Stream line i of every file together, and fail if the files differ in length."""
    readers = [read_lines(path) for path in paths]
    for done, lines in enumerate(zip_longest(*readers)):
        if None in lines:
            counts = [
                done + (line is not None) + sum(1 for _ in rest) for line, rest in zip(lines, readers, strict=True)
            ]
            usual = max(counts, key=counts.count)
            odd = next(index for index, count in enumerate(counts) if count != usual)
            raise SyscombError(
                f"{paths[odd]}: has {counts[odd]} lines, but {paths[counts.index(usual)]} has {usual}; "
                "every file needs one line per segment"
            )
        yield lines


@contextmanager
def write_atomically(path: Path | None) -> Iterator[IO[bytes]]:
    """Write to standard output, or to a file that appears only once it is whole."""
    if path is None or path == STANDARD_STREAM:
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
        with stream:
            yield stream
        if not in_place:
            draft.replace(target)
    finally:
        if not in_place:
            draft.unlink(missing_ok=True)
