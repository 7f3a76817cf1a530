"""The glossaries that clients of DeepL's protocol store."""

import csv
import io
import json
import sqlite3
import uuid
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from syscomb.core.errors import SyscombError
from syscomb.core.language_tags import bare
from syscomb.server.refusals import RefusalError
from syscomb.text.glossary import Glossary

_VERSION = 1
_MAX_GLOSSARIES, _MAX_BYTES = 1000, 128 * 2**20
_LONGEST_TERM = 1024  # characters


@dataclass
class StoredGlossary:
    name: str
    dictionaries: dict[str, dict[str, str]]  # by a pair such as "en:de", the target term by the source term
    glossary_id: str = field(default_factory=lambda: str(uuid.uuid4()))
    creation_time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="microseconds"))


def pair_of(source: str, target: str) -> str:
    """A dictionary serves every variant of its languages."""
    return ":".join(bare(tag.replace("_", "-")).lower() for tag in (source, target))


def read_entries(entries: str, format: str) -> dict[str, str]:
    stream = io.StringIO(entries, newline="")
    try:
        rows = list(
            csv.reader(stream) if format == "csv" else csv.reader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
        )
    except csv.Error as error:
        raise SyscombError(f"entries: are not valid {format.upper()} ({error})") from None
    terms: dict[str, str] = {}
    for number, row in enumerate(rows, 1):
        cells = [cell.strip() for cell in row[:2]]
        if any(cells):
            if len(cells) < 2 or not all(0 < len(cell) <= _LONGEST_TERM for cell in cells):
                raise SyscombError(f"entries: line {number} needs a source term and a target term")
            if terms.setdefault(*cells) != cells[1]:
                raise SyscombError(f"entries: line {number} repeats a source term; keep one")
    if not terms:
        raise SyscombError("entries: there are none")
    return terms


class GlossaryStore:
    """In memory, unless it is given a file, which several servers may share."""

    def __init__(self, path: Path | None = None) -> None:
        try:
            self._database = sqlite3.connect(path or ":memory:", isolation_level=None, check_same_thread=False)
            if self._database.execute("PRAGMA user_version").fetchone()[0] > _VERSION:
                raise SyscombError(f"{path}: has glossaries of a later version; upgrade syscomb")
            self._database.executescript(
                f"CREATE TABLE IF NOT EXISTS glossaries (id TEXT PRIMARY KEY, json); PRAGMA user_version = {_VERSION}"
            )
        except sqlite3.Error as error:
            raise SyscombError(f"{path}: cannot hold glossaries ({error}); give --glossaries another file") from None

    def all(self) -> list[StoredGlossary]:
        return [StoredGlossary(**json.loads(each)) for (each,) in self._database.execute("SELECT json FROM glossaries")]

    def get(self, glossary_id: str) -> StoredGlossary:
        return StoredGlossary(**json.loads(self._stored(glossary_id)))

    def put(self, glossary: StoredGlossary) -> StoredGlossary:
        others = "SELECT count(*), total(length(json)) FROM glossaries WHERE id != ?"
        count, size = self._database.execute(others, [glossary.glossary_id]).fetchone()
        if count >= _MAX_GLOSSARIES or size + len(stored := json.dumps(asdict(glossary))) > _MAX_BYTES:
            raise RefusalError(456, "the server holds too many glossaries; delete some")
        self._database.execute("REPLACE INTO glossaries VALUES (?, ?)", [glossary.glossary_id, stored])
        return glossary

    def delete(self, glossary_id: str) -> None:
        self._stored(glossary_id)
        self._database.execute("DELETE FROM glossaries WHERE id = ?", [glossary_id])

    def terms(self, glossary_ids: list[str], source: str, target: str) -> Glossary:
        return _ready(tuple(map(self._stored, glossary_ids)), pair_of(source, target))

    def _stored(self, glossary_id: str) -> str:
        if not (
            found := self._database.execute(
                "SELECT json FROM glossaries WHERE id = ?", [ascii(glossary_id)[1:-1]]
            ).fetchone()
        ):
            raise RefusalError(404, "glossary_id: there is no such glossary; create it again")
        return found[0]


@lru_cache(maxsize=8)
def _ready(stored: tuple[str, ...], pair: str) -> Glossary:
    dictionaries = [json.loads(each)["dictionaries"].get(pair) for each in stored]
    if None in dictionaries:
        raise SyscombError(f"glossary_id: the glossary has no dictionary for {pair}")
    return Glossary([entry for each in dictionaries for entry in each.items()], pair.partition(":")[0])
