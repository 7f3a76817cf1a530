"""Writes a catalogue's results into its target, which may exist and hold people's work."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_bytes
from syscomb.core.records import Result, Segment
from syscomb.formats.contract import CatalogueFile
from syscomb.formats.results import verdict_note
from syscomb.project.backups import Draft, replace_output
from syscomb.project.file_job import FileJob
from syscomb.project.lock import LockEntry, TargetLock, file_digest
from syscomb.project.memory import Memory
from syscomb.project.merge import Merge, Redo
from syscomb.project.pending_units import check_language
from syscomb.project.report import listed
from syscomb.text.languages.cldr import same_language

_log = logging.getLogger(__name__)

_STOPGAP_MARKS = frozenset(("no_output", "few_engines", "refusal", "over_budget"))  # a later run may well do better


class CatalogueTarget:
    """`lock` is brought up to date by `render` and `write`. Without a path, there is nothing to merge with.

    `remedy` says in a message what to do about a target that cannot be merged.
    """

    def __init__(
        self,
        source: CatalogueFile[Any],
        path: Path | None,
        lock: TargetLock,
        redo: Redo,
        remedy: str = "give another -o, or --overwrite",
    ) -> None:
        self.source, self._path, self.lock, self._redo, self._remedy = source, path, lock, redo, remedy
        self.old_bytes = self._read()
        self._has_header = False
        self.old: CatalogueFile[Any] | None = None
        if path and self.old_bytes.strip() and redo != "all":
            try:
                self.old = type(source)(self.old_bytes, path, source.wanted)
                self.old.units()
            except SyscombError as error:
                raise SyscombError(f"{error}; or {remedy}") from None

    def adopt_header(self) -> None:
        """Before the source is prepared, since the target's plural rule decides which forms there are."""
        if self.old:
            self.source.keep_header(self.old)
            self._has_header = True

    def merge(self, language: str | None, engines: str = "") -> None:
        """Put what stays into the source, which then has only the rest open. `engines` is as for `Merge`."""
        if self.old and not any(unit.original.strip() for unit in self.source.units()):
            if any(unit.text.strip() for unit in self.old.units()):
                raise SyscombError(f"{self.source.path}: has no text, so {self._path} was left as it is; check it")
        if self.old:
            self.old.align(self.source, self.lock.blocks)
        if self.old and self._is_copy_of_source():
            self.old = None
        if self.old and language:
            self._check_language(language)
        self.lock.language, self._engines = language, engines
        self.merged = Merge(self.source, self.old, self.lock, self._redo, engines)
        if self.source.stray_units and self.merged.extra:
            raise SyscombError(
                f"{self._path}: has units that {self.source.path} lacks, such as {self.merged.extra[0]}; "
                f"{self.source.stray_units}, so {self._remedy}"
            )

    def teach(self, memory: Memory) -> None:
        """After `merge`."""
        memory.add_units(self.source.units(), self.merged.kept)
        memory.add_saved([*self.lock.units.values(), *self.merged.saved.values()])

    def stays(self, unit_id: str) -> bool:
        return unit_id in self.merged.kept

    @property
    def has_new_doubts(self) -> bool:
        return self.merged.is_changed and bool(self.merged.outdated)

    @property
    def was_changed_meanwhile(self) -> bool:
        return self._read() != self.old_bytes

    @property
    def is_merged(self) -> bool:
        """Whether the new file holds all that people did to the old one. They do more to a document than edit texts."""
        if self.source.drops_edits is not None:
            return not self.source.drops_edits
        is_untouched = self._files_before[1:] == (file_digest(self.old_bytes),)
        return self._has_header and (not self.source.is_document or is_untouched)

    def doubtful(self) -> Iterator[tuple[Segment, Result]]:
        """What stays, and still awaits review."""
        units = {unit.id: unit for unit in self.source.units()} if self.merged.kept else {}
        for unit_id, entry in self.merged.kept.items():
            if entry.marks:
                result = Result(text=units[unit_id].text, id=unit_id, status="degraded", error=entry.marks)
                yield Segment({}, units[unit_id].original, unit_id), result

    def render(self, job: FileJob, results: Sequence[Result], answered: Sequence[Segment] = ()) -> bytes:
        """The new file. With nothing to change, it is the old one, byte for byte.

        `answered` are the job's segments with their outputs, for a reviewer's alternatives.
        """
        job.put_all(results)
        job.untranslated.difference_update(self.merged.keep_stopgaps(job.untranslated))
        self._files_before = self.lock.files
        is_followed = self.source.is_document and self.source.path != self._path
        source_file = file_digest(self.source.original_bytes) if is_followed else ""
        has_moved_on = self.lock.files[:1] not in ((), (source_file,))
        if self.old and not (job.tasks or job.reused or self.merged.is_changed or has_moved_on):
            data, written = self.old_bytes, self.old
        else:
            self.merged.add_orphans()
            data = self.source.dump()
            written = type(self.source)(data, self._path or self.source.path, self.source.wanted)
        if is_followed and (data != self.old_bytes or has_moved_on or not self.lock.files):
            self.lock.files = source_file, file_digest(data) if written is not self.old else ""
        self.lock.blocks = self.source.block_records(written)
        if written is not self.old:
            written.align(self.source, self.lock.blocks)
        fresh = dict(self._fresh_entries(job, results))
        for (task, segments), (_, own) in (
            zip(job.by_task(answered), job.by_task(results), strict=True) if answered else ()
        ):
            if fresh[task.unit.id].is_doubtful:
                fresh[task.unit.id] = fresh[task.unit.id]._replace(others=job.alternatives(task, segments, own))
        self.lock.units = self.merged.entries(written.units(), fresh)
        return data

    def write(self, job: FileJob, results: Iterable[Result], draft: Draft) -> None:
        draft.stream.write(self.render(job, list(results)))
        draft.is_merged = self.is_merged
        draft.has_edits = bool(self.merged.extra) or any(entry.by_person for entry in self.merged.kept.values())
        if self.was_changed_meanwhile:
            draft.backup_reason = "was changed during the run"
        self._report(job)

    def replace_file(self, data: bytes, is_merged: bool = False) -> None:
        """With a backup, if the old one holds work that the new one lacks."""
        assert self._path
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with replace_output(self._path) as draft:
            draft.stream.write(data)
            draft.is_merged = is_merged or self.is_merged or self._path == self.source.path
            draft.has_edits = is_merged or any(entry.by_person for entry in self.lock.units.values())

    def _fresh_entries(self, job: FileJob, results: Sequence[Result]) -> Iterator[tuple[str, LockEntry]]:
        for unit_id, is_persons in job.reused.items():
            yield unit_id, LockEntry("", "", by_person=is_persons)
        for task, own in job.by_task(results):
            lacks_text = task.unit.id in job.untranslated
            is_weak = any(each.status == "failed" or not _STOPGAP_MARKS.isdisjoint(each.degraded) for each in own)
            notes = filter(None, map(verdict_note, own))
            yield (
                task.unit.id,
                LockEntry(
                    "",
                    "",
                    retry=is_weak or (lacks_text and (self._engines or True)),
                    untranslated=lacks_text,
                    marks=job.notes.get(task.unit.id, ""),
                    notes="; ".join(dict.fromkeys(notes)),
                    risk=round(max(each.risk for each in own), 2),
                ),
            )

    def _read(self) -> bytes:
        return read_bytes(self._path) if self._path and self._path.is_file() else b""

    def _check_language(self, language: str) -> None:
        assert self.old
        if self.lock.language and not same_language(self.lock.language, language):
            raise SyscombError(f"{self._path}: is for {self.lock.language}, not {language}; {self._remedy}")
        check_language(self.old, language, self._remedy)

    def _is_copy_of_source(self) -> bool:
        """People start a language by copying the source's file."""
        assert self.old
        if self.lock.units:
            return False
        texts = {"", *(unit.original for unit in self.source.units())}
        old = self.old.units()
        return len(old) > 1 and all(unit.source is None and unit.text in texts for unit in old)

    def _report(self, job: FileJob) -> None:
        merge = self.merged
        if not (job.tasks or job.reused or merge.kept):
            _log.warning("%s has no unit that is neither translated nor locked", self.source.path)
        if merge.kept:
            people = sum(entry.by_person for entry in merge.kept.values())
            _log.warning(
                "%s: %d unit(s) stay as they were, %d of them people's; %d are new or changed",
                *(self._path, len(merge.kept), people, len(job.tasks) + len(job.reused)),
            )
        if merge.outdated:
            _log.warning("outdated, since the source changed after a person wrote them: %s", listed(merge.outdated))
        if merge.saved:
            _log.warning("people's texts that no longer fit the source are saved in the lock: %s", listed(merge.saved))
        if job.untranslated:
            ids = [task.unit.id for task in job.tasks if task.unit.id in job.untranslated]
            _log.warning("the source stands, for lack of a usable translation, in: %s", listed(ids))
