"""Merges a new translation with the target that exists, so that people's texts stay and nothing is asked twice.

| Source      | Target                            | Outcome                                                |
|-------------|-----------------------------------|--------------------------------------------------------|
| Same        | Any                               | Stays                                                  |
| Changed     | As syscomb wrote it               | Translated again                                       |
| Changed     | A person's                        | Stays, marked `outdated`; or is saved in the lock      |
| Renamed key | Any                               | Moves                                                  |
| Gone        | Any                               | Removed; a person's text is saved in the lock          |
| Never there | A person's                        | Stays                                                  |
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from syscomb.formats.contract import CatalogueFile, Unit
from syscomb.pipeline.shielding import keeps_spans
from syscomb.project.file_job import PLURAL_ID
from syscomb.project.lock import LockEntry, TargetLock, digest

OUTDATED = "outdated (its source has changed since a person wrote it)"

Redo = Literal["nothing", "changed", "machine", "all"]  # which of the existing translations are made again


def source_digest(unit: Unit) -> str:
    """The forms of a plural may share their source, and must not be taken for each other."""
    form = PLURAL_ID.search(unit.id)
    return digest(unit.original, form[0] if form else "")


def text_digest(unit: Unit) -> str:
    """With its state, since to approve a text is to edit it."""
    return digest(unit.text, unit.state, "flagged" * unit.flagged)


class Merge:
    """`new` is the source, ready for its translations. What stays is put into it at once.

    `engines` is a digest of their settings, if what they could not translate is not to be asked of them again.
    """

    def __init__(
        self, new: CatalogueFile[Any], old: CatalogueFile[Any] | None, lock: TargetLock, redo: Redo, engines: str = ""
    ) -> None:
        self._new, self._old, self._lock, self._redo, self._engines = new, old, lock.units, redo, engines
        self._units = {unit.id: unit for unit in new.units() if unit.state != "locked"}
        self._old_units = {unit.id: unit for unit in old.units() if unit.state != "locked"} if old else {}
        self._sources = {unit_id: source_digest(unit) for unit_id, unit in self._units.items()}
        self._old_texts = {unit_id: text_digest(unit) for unit_id, unit in self._old_units.items()}
        lock.settle(self._fitness)
        self._origins = self._match()
        self._stopgaps: dict[str, LockEntry] = {}  # by id, what is asked for again, and stays if that fails
        self.kept: dict[str, LockEntry] = {}  # by id, what stays
        self.outdated: list[str] = []  # the ids of people's texts whose source has changed
        self.saved: dict[str, LockEntry] = {}  # by id, people's texts that only the lock now holds
        self.is_changed = old is None  # whether the target must be written, even if nothing is translated
        for unit in self._units.values():
            self._settle(unit)
        claimed = {*self._origins.values(), *(unit.id for unit in new.units())}
        orphans = [unit for unit in self._old_units.values() if unit.id not in claimed]
        self.extra = [unit.id for unit in orphans if unit.id not in self._lock]  # only the target ever had these
        self.gone = [unit.id for unit in orphans if unit.id in self._lock]
        self.is_changed |= bool(self.gone)
        for unit_id in self.gone:
            self._save_if_persons(self._old_units[unit_id])

    def origin(self, unit_id: str) -> Unit | None:
        """The unit of the existing target that this one continues."""
        return self._old_units.get(self._origins.get(unit_id, "\0"))

    def keep_stopgaps(self, failed: Iterable[str]) -> set[str]:
        """Of the units that got no translation, those that had one before, which they now keep."""
        kept = self._stopgaps.keys() & set(failed)
        for unit_id in kept:
            entry = self._stopgaps[unit_id]
            self._keep(self._units[unit_id], self._old_units[self._origins[unit_id]], entry, entry.marks)
        return kept

    def add_orphans(self) -> None:
        """After the translations are in."""
        if self._old and self._redo != "all":
            self._new.retire(self._old, self.gone)
            self._new.keep_extra(self._old, self.extra)

    def entries(self, written: Iterable[Unit], fresh: Mapping[str, LockEntry]) -> dict[str, LockEntry]:
        """The new lock, from the units of the target as it is written, and what is known of those that were put."""
        held = {key: LockEntry(each.source, "", saved=each.saved) for key, each in self._lock.items() if each.saved}
        entries = held | self.saved
        for unit in written:
            if source := self._sources.get(unit.id):
                entry = self.kept.get(unit.id) or fresh.get(unit.id) or LockEntry("", "")
                saved = entries[unit.id].saved if unit.id in entries else ""
                saved = "" if saved == unit.text and entry.by_person else saved
                entries[unit.id] = entry._replace(source=source, text=text_digest(unit), saved=saved)
        return entries

    def _fitness(self, unit_id: str, entry: LockEntry) -> int:
        return 2 * (entry.text == self._old_texts.get(unit_id, "")) + (entry.source == self._sources.get(unit_id))

    def _unedited(self, old: Unit) -> LockEntry | None:
        """Its entry, if the text is as syscomb last saw it."""
        entry = self._lock.get(old.id)
        return entry if entry and entry.text == self._old_texts[old.id] else None

    def _known_source(self, old: Unit) -> str | None:
        """What the old text translates. A source beside it may have been changed since, as in a table."""
        if old.source is not None and not self._unedited(old):
            return source_digest(old)
        return self._lock[old.id].source if old.id in self._lock else None

    def _match(self) -> dict[str, str]:
        """By id, the old unit that each continues: the same one, or one with its source under another key."""
        aligned = {key: old for key, old in self._old.origins.items() if key in self._sources} if self._old else {}
        sources = {key: each for key, each in self._sources.items() if key not in aligned}
        taken = set(aligned.values())
        same, movable = {}, defaultdict[str | None, deque[str]](deque)
        for old in (unit for unit in self._old_units.values() if unit.id not in taken):
            known = self._known_source(old)
            if old.id in sources and known in (None, sources[old.id]):
                same[old.id] = old.id
            elif old.text.strip():
                movable[known].append(old.id)
        moved = {key: movable[each].popleft() for key, each in sources.items() if key not in same and movable[each]}
        left = self._old_units.keys() - moved.values() - taken
        return {key: key for key in sources if key in left} | same | moved | aligned

    def _is_persons(self, old: Unit) -> bool:
        if entry := self._lock.get(old.id):
            return entry.by_person or not self._unedited(old)
        return old.source is None or old.state != "open"  # a draft, such as msgmerge's guess, is nobody's

    def _settle(self, unit: Unit) -> None:
        old = self.origin(unit.id)
        if old is None or not old.text.strip():
            self.is_changed |= old is None or bool(unit.text and unit.state != "open")
            self._carry_comments(unit, old)
            return
        entry, is_persons = self._unedited(old), self._is_persons(old)
        is_current = self._known_source(old) in (None, self._sources[unit.id])
        marks = entry.marks if entry else ""  # an edit settles them
        if self._redo == "all":
            self.is_changed = True
        elif is_persons and is_current:
            self._keep(unit, old, LockEntry("", "", by_person=True, marks=marks))
        elif is_persons and keeps_spans(unit.original, old.text, unit.protect):  # or it could crash the program
            self._keep(unit, old, LockEntry("", "", by_person=True, marks=OUTDATED), OUTDATED)
        elif unit.state != "open":  # the input has its own translation
            self.is_changed |= unit.text != old.text
            self._save_if_persons(old)
        elif entry and is_current and self._is_final(entry, old, unit):
            self._keep(unit, old, entry)
        else:
            if entry and is_current and entry.retry and not entry.untranslated:
                self._stopgaps[unit.id] = entry
            self._save_if_persons(old)
            self._carry_comments(unit, old)

    def _is_final(self, entry: LockEntry, old: Unit, unit: Unit) -> bool:
        """A limit may be new. One that no engine could meet is not tried again."""
        fits = unit.limit is None or len(old.text) <= unit.limit or "max_length" in entry.marks
        is_settled = not entry.retry or entry.retry == self._engines
        return self._redo == "nothing" or (self._redo == "changed" and fits and is_settled)

    def _keep(self, unit: Unit, old: Unit, entry: LockEntry, fault: str = "") -> None:
        assert self._old
        self._new.keep(unit.id, self._old, old.id, fault)
        self.kept[unit.id] = entry
        self.is_changed |= bool(fault) or old.id != unit.id
        if entry.marks == OUTDATED:
            self.outdated.append(unit.id)

    def _carry_comments(self, unit: Unit, old: Unit | None) -> None:
        """A translator may have commented on a unit that is translated now."""
        if self._old and old and unit.source is not None and unit.state == "open":
            self._new.keep(unit.id, self._old, old.id)
            self._new.reopen([unit.id])

    def _save_if_persons(self, old: Unit) -> None:
        if old.text.strip() and self._is_persons(old) and self._redo != "all":
            self.saved[old.id] = LockEntry(self._known_source(old) or "", "", saved=old.text)
