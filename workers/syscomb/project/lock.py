"""The lock remembers what syscomb wrote for which source, so that it can tell people's edits and outdated texts.

It is JSON Lines: a header, then a line for each unit, sorted. Each line stands alone, so git can merge it. Where a
merge or an interrupted run left several lines for a unit, the translated file shows which of them holds.
"""

import codecs
import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.files import write_atomically

VERSION = 1
LOCK_NAME = "syscomb.lock"  # a project's
DOUBTFUL_RISK = 0.3

_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_HEADER = _as_json({"syscomb_lock": VERSION}).encode() + b"\n"
# One target's lines, or else any one line.
_RUN = re.compile(rb'(?:\[|\{"target":)("(?:[^"\\\n]|\\.)*+")[^\n]*+\n(?:\[\1[^\n]*+\n)*+|[^\n]*+\n')
_CONFLICT_MARKERS = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")


class LockEntry(NamedTuple):
    source: str  # a digest of the source that the text was made for
    text: str  # a digest of the text in the target, when syscomb last saw it
    by_person: bool = False
    retry: bool | str = False  # the text is a stopgap: ask again, or with a digest, ask any other engines than those
    untranslated: bool = False  # the source stands in
    marks: str = ""  # why the text needs review
    notes: str = ""  # the judge's
    risk: float = 0.0
    saved: str = ""  # a person's text that the target no longer holds
    others: Sequence[str] = ()  # for a doubtful text, what else the engines offered

    @property
    def is_doubtful(self) -> bool:
        return bool(self.marks or self.notes or self.untranslated or self.risk >= DOUBTFUL_RISK)


@dataclass
class TargetLock:
    """What is known of one translated file."""

    language: str | None = None
    units: dict[str, LockEntry] = field(default_factory=dict)  # by id
    files: tuple[str, ...] = ()  # for a document, the digests of its whole source and of what was written
    blocks: list[str] = field(default_factory=list)  # for a format without keys, its records, in the file's order
    rivals: dict[str, list[LockEntry]] = field(default_factory=dict)  # all the entries of a unit that has several

    def settle(self, fitness: Callable[[str, LockEntry], int]) -> None:
        """Of a unit's several entries, take the fittest, and of those the last."""
        for unit_id, entries in self.rivals.items():
            best = max(reversed(entries), key=lambda entry: fitness(unit_id, entry))
            self.units[unit_id] = best._replace(saved=best.saved or max(entry.saved for entry in entries))
        self.rivals = {}


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:12]


def file_digest(data: bytes) -> str:
    """Whatever git made of its line ends."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:12]


def lock_beside(target: Path) -> Path:
    """Hidden, since Android's and other tools take every visible file in a folder of translations for one."""
    return target.with_name(f".{target.name}.syscomb.lock")


class Lock:
    """Targets go by their path, relative to the lock. Only those that are asked for are parsed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        data = path.read_bytes() if path.is_file() else b""
        self._stored = data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
        if not data.endswith(b"\n"):  # an editor dropped the line feed, or an interruption cut the line
            data += b"\n" * data.endswith(b"]")
        runs = defaultdict[bytes, list[bytes]](list)
        for run in _RUN.finditer(data, 0, data.rfind(b"\n") + 1):
            if run[1]:
                runs[run[1]].append(run[0])
            elif run[0].strip() and not run[0].startswith(_CONFLICT_MARKERS):
                self._check_header(run[0])
        self._sections = {str(self._parse(name)): b"".join(own) for name, own in runs.items()}
        self._is_open_ended = not self._stored.endswith(b"\n")

    def names(self) -> list[str]:
        return list(self._sections)

    def section(self, name: str) -> bytes:
        return self._sections.get(name, b"")

    def get(self, name: str) -> TargetLock:
        target = TargetLock()
        for line in self.section(name).splitlines():
            try:
                match self._parse(line):
                    case [_, str(unit_id), str(source), str(text), *rest]:
                        entry = LockEntry(source, text, **dict(*rest))
                        if target.units.setdefault(unit_id, entry) is not entry:
                            target.rivals.setdefault(unit_id, [target.units[unit_id]]).append(entry)
                    case [_, str(record)] if " " in record:
                        target.blocks.append(record)
                    case {"language": str() | None as language, **others}:
                        target.language, target.files = language, tuple(others.get("files", ()))  # type: ignore[arg-type]
                    case _:
                        raise ValueError
            except (ValueError, TypeError):
                raise self._damage(line) from None
        return target

    def set(self, name: str, target: TargetLock) -> None:
        header = {"target": name, "language": target.language} | ({"files": target.files} if target.files else {})
        rows = (_row(name, *each) for each in sorted(target.units.items()))
        self._sections[name] = _encoded([header, *rows, *([name, record] for record in target.blocks)])

    def remove(self, name: str) -> None:
        del self._sections[name]

    def replace_target(self, name: str, target: TargetLock, write: Callable[[], None]) -> None:
        """`write` replaces the file. Wherever the process ends, the stored lock knows the file as it then is."""
        before = self.section(name)
        if self._is_open_ended:
            self.save(force=True)
        self.set(name, target)
        known = set(before.splitlines(keepends=True))
        added = b"".join(line for line in self.section(name).splitlines(keepends=True)[1:] if line not in known)
        try:
            with self.path.open("ab") as stream:
                self._stored = b""
                stream.write(added)
            write()
        except BaseException:
            self._sections[name] = before + added
            raise

    def as_bytes(self) -> bytes:
        return b"".join([_HEADER, *(self._sections[name] for name in sorted(self._sections))])

    def save(self, force: bool = False) -> None:
        if (data := self.as_bytes()) != self._stored and (force or self._sections or self._stored):
            with write_atomically(self.path) as stream:
                stream.write(data)
            self._stored, self._is_open_ended = data, False

    def _check_header(self, line: bytes) -> None:
        match self._parse(line):
            case {"syscomb_lock": int(version)}:
                if version > VERSION:
                    raise SyscombError(f"{self.path}: the lock has version {version}, after {VERSION}; upgrade syscomb")
            case _:
                raise self._damage(line)

    def _parse(self, line: bytes) -> object:
        try:
            return json.loads(line.decode())
        except (ValueError, RecursionError):
            raise self._damage(line) from None

    def _damage(self, line: bytes) -> SyscombError:
        number = self._stored.count(b"\n", 0, max(self._stored.find(line), 0)) + 1
        return SyscombError(f"{self.path}: line {number} of the lock is damaged; restore the file, or delete that line")


def _row(name: str, unit_id: str, entry: LockEntry) -> list[object]:
    details = {key: value for key, value in zip(entry._fields[2:], entry[2:], strict=True) if value}
    return [name, unit_id, entry.source, entry.text, *([details] if details else [])]


def _encoded(rows: Iterable[object]) -> bytes:
    return "".join(_as_json(row) + "\n" for row in rows).encode(errors="backslashreplace")


def read_beside(target: Path) -> TargetLock:
    """The lock of a single file, under whatever name the file had."""
    lock = Lock(lock_beside(target))
    return lock.get(next(iter(lock.names()), ""))


def bytes_beside(target: Path, own: TargetLock) -> bytes:
    lock = Lock(Path())
    lock.set(target.name, own)
    return lock.as_bytes()
