"""Writes results as lines, over a file that may hold people's edits."""

import logging
from collections import defaultdict, deque
from collections.abc import Iterable
from pathlib import Path

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines
from syscomb.core.records import Result
from syscomb.formats.results import Format
from syscomb.project.backups import Draft
from syscomb.project.lock import LockEntry, TargetLock, digest

_log = logging.getLogger(__name__)


class EarlierLines:
    """The lines of an earlier translation, found again by their sources. `lock` is brought up to date."""

    def __init__(self, path: Path, lock: TargetLock, language: str | None, overwrite: bool) -> None:
        self._path, self.lock = path, lock
        self._lines = _lines_of(path) if lock.units else []
        # With lines added or removed, nothing says which source each one translates.
        self._is_known = len(self._lines) == len(lock.units) > 0 and lock.language == language and not overwrite
        self._by_source = defaultdict[str, deque[tuple[str, bool]]](deque)  # each text, and whether it is a person's
        for number, line in enumerate(self._lines if self._is_known else (), 1):
            entry = lock.units.get(str(number), LockEntry("", ""))
            self._by_source[entry.source].append((line, entry.by_person or entry.text != digest(line)))
        self._edits = 0
        lock.language, lock.units = language, {}

    def choose(self, source: str, new: str) -> str:
        """A person's line stays, and so does any line for which there is no new one."""
        found = self._by_source.get(digest(source))
        old, is_persons = found.popleft() if found else ("", False)
        is_persons = is_persons and bool(old.strip())
        line = old if is_persons or (old and not new.strip()) else new
        self._edits += is_persons
        self.lock.units[str(len(self.lock.units) + 1)] = LockEntry(digest(source), digest(line), is_persons)
        return line

    def finish(self, draft: Draft) -> None:
        if self._edits:
            _log.warning("%s: %d line(s) that a person edited stay as they were", self._path, self._edits)
        draft.is_merged = self._is_known
        if any(is_persons for found in self._by_source.values() for _, is_persons in found):
            draft.backup_reason = "had lines that a person edited, whose source has changed"
        elif self._is_known and _lines_of(self._path) != self._lines:
            draft.backup_reason = "was changed during the run"


def write_lines(lines: Iterable[tuple[str, Result]], path: Path | None, format: Format, draft: Draft) -> None:
    """Each line comes with its result. Blanks do not replace a file that had more to say."""
    total = blanks = failures = 0
    for line, result in lines:
        draft.stream.write(line.encode() + b"\n")
        is_blank = not (line if format == "text" else result.text).strip()
        total, blanks = total + 1, blanks + is_blank
        failures += is_blank and result.status != "ok"
    if path and (failures or 2 * blanks > total or not total):
        had = sum(bool(line.strip()) for line in _lines_of(path))
        if had > total - blanks and (2 * failures > total - blanks + failures or blanks == total):
            cause = "most segments got no text" if failures else "the input has no text"
            raise SyscombError(f"{path}: was left as it is, since {cause}; mend that, or delete the file")
        if had > total - blanks:
            draft.backup_reason = "had text where there are now blanks"


def _lines_of(path: Path) -> list[str]:
    """None of a file that is no text, which is then kept as a backup."""
    try:
        return list(read_lines(path)) if path.is_file() else []
    except SyscombError:
        return []
