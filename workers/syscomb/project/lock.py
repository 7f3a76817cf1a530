"""The lock remembers what syscomb wrote for which source, so that it can tell people's edits and outdated texts.

It is JSON Lines: a header, then a line for each unit, sorted, so that git can merge it.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines
from syscomb.core.limits import MAX_CATALOGUE_BYTES

VERSION = 1


class LockEntry(NamedTuple):
    source: str  # a digest of the source that the text was made for
    text: str  # a digest of the text in the target, when syscomb last saw it
    by_person: bool = False
    retry: bool = False  # the text is a stopgap, so the next run asks again
    marks: str = ""  # why the text needs review
    saved: str = ""  # a person's text that the target no longer holds


@dataclass
class TargetLock:
    """What is known of one translated file."""

    language: str | None = None
    units: dict[str, LockEntry] = field(default_factory=dict)  # by id


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:12]


def lock_beside(target: Path) -> Path:
    """Hidden, since Android's and other tools take every visible file in a folder of translations for one."""
    return target.with_name(f".{target.name}.syscomb.lock")


def read_lock(path: Path) -> dict[str, TargetLock]:
    """By the target's path, relative to the lock. Empty if there is no lock."""
    targets: dict[str, TargetLock] = {}
    for number, line in enumerate(read_lines(path, MAX_CATALOGUE_BYTES) if path.is_file() else (), 1):
        try:
            match json.loads(line) if line.strip() else None:
                case {"syscomb_lock": int(version)} if version > VERSION:
                    raise SyscombError(f"{path}: the lock has version {version}, after {VERSION}; upgrade syscomb")
                case {"syscomb_lock": int()} | None:
                    pass
                case {"target": str(name), "language": str() | None as language}:
                    targets.setdefault(name, TargetLock()).language = language
                case [str(name), str(unit_id), str(source), str(text), *rest]:
                    targets.setdefault(name, TargetLock()).units[unit_id] = LockEntry(source, text, **dict(*rest))
                case _:
                    raise ValueError
        except (ValueError, TypeError):
            raise SyscombError(
                f"{path}: line {number} of the lock is damaged; after a merge, keep either side's lines and "
                "delete the conflict markers"
            ) from None
    return targets


def lock_bytes(targets: Mapping[str, TargetLock]) -> bytes:
    lines: list[object] = [{"syscomb_lock": VERSION}]
    for name, target in sorted(targets.items()):
        lines.append({"target": name, "language": target.language})
        for unit_id, entry in sorted(target.units.items()):
            details = {key: value for key in LockEntry._field_defaults if (value := getattr(entry, key))}
            lines.append([name, unit_id, entry.source, entry.text, *([details] if details else [])])
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode(errors="backslashreplace")
