"""Replaces output files. One that syscomb did not write as it stands is kept as a backup."""

import filecmp
import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO

from syscomb.core.files import write_atomically
from syscomb.remote.cache_folder import default_folder

_log = logging.getLogger(__name__)


@dataclass
class Draft:
    """The new content of an output file."""

    stream: IO[bytes]
    is_merged: bool = False  # it holds all that people did to the old file, which then needs no backup
    has_edits: bool = False  # it holds people's texts, so a later run must not take it for syscomb's alone
    is_discarded: bool = False  # the old file stays instead
    backup_reason: str = ""  # why the old file must be kept, whoever wrote it


def is_among(output: Path | None, inputs: Iterable[Path | None]) -> bool:
    """Under whatever name."""
    return bool(
        output and output.is_file() and any(path and path.exists() and output.samefile(path) for path in inputs)
    )


@contextmanager
def replace_output(path: Path | None, inputs: Iterable[Path | None] = (), keep_suffix: bool = False) -> Iterator[Draft]:
    """As `write_atomically`. The backup is FILE.bak, or with `keep_suffix` STEM.bak.SUFFIX, which still opens."""

    def set_old_file_aside(new: Path, old: Path) -> bool:
        """Whether the new file takes its place."""
        if draft.is_discarded:
            return False
        is_ours = not old.is_file() or not old.stat().st_size or _is_as_written(old)
        if old.is_file() and old.stat().st_size and not filecmp.cmp(new, old, shallow=False):
            if is_among(old, inputs):
                _back_up(old, "was also an input", keep_suffix)
            elif draft.backup_reason:
                _back_up(old, draft.backup_reason, keep_suffix)
            elif not draft.is_merged and not is_ours:
                _back_up(old, "may hold a person's work", keep_suffix)
        with suppress(OSError):  # with no receipt, the next run makes a needless backup, and that is all
            _receipt(old).parent.mkdir(0o700, parents=True, exist_ok=True)
            has_edits = draft.has_edits or (draft.is_merged and not is_ours)
            _receipt(old).write_bytes(b"" if has_edits else _file_digest(new))
        return True

    with write_atomically(path, may_replace=set_old_file_aside) as stream:
        yield (draft := Draft(stream))


def _back_up(path: Path, reason: str, keep_suffix: bool) -> None:
    """By renaming, which needs no room on the disk, and keeps the mode."""
    stem, suffix = (path.stem, path.suffix) if keep_suffix else (path.name, "")
    names = (path.with_name(f"{stem}.bak{number or ''}{suffix}") for number in count())
    backup = path.rename(next(name for name in names if not os.path.lexists(name)))
    _log.warning("%s %s; a backup of it is %s", path.name, reason, backup)


def _receipt(path: Path) -> Path:
    """Holds the digest of what was last written to the path, if that was all syscomb's."""
    return default_folder() / "written" / hashlib.sha256(os.fsencode(path)).hexdigest()[:32]


def _is_as_written(path: Path) -> bool:
    with suppress(OSError):
        return _receipt(path).read_bytes() == _file_digest(path)
    return False


def _file_digest(path: Path) -> bytes:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()
