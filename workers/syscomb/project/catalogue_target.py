"""Writes a catalogue's results into its target, which may exist and hold people's work."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_bytes
from syscomb.core.records import Result, Segment
from syscomb.formats.contract import CatalogueFile
from syscomb.formats.subtitles.subrip import SubRipFile
from syscomb.formats.subtitles.web_vtt import WebVttFile
from syscomb.formats.tables.table import TableFile
from syscomb.project.backups import Draft
from syscomb.project.file_job import FileJob
from syscomb.project.lock import TargetLock
from syscomb.project.merge import Merge, Redo
from syscomb.project.pending_units import check_language
from syscomb.project.report import listed
from syscomb.text.languages.cldr import same_language

_log = logging.getLogger(__name__)

_STOPGAP_MARKS = frozenset(("no_output", "few_engines", "refusal"))  # a later run may well do better


class CatalogueTarget:
    """`lock` is brought up to date by `write`. Without a path, there is nothing to merge with."""

    def __init__(self, source: CatalogueFile[Any], path: Path | None, lock: TargetLock, redo: Redo) -> None:
        self._source, self._path, self.lock, self._redo = source, path, lock, redo
        self._old_bytes = self._read()
        self._has_header = False
        self._is_table, self._is_subtitles = isinstance(source, TableFile), isinstance(source, SubRipFile | WebVttFile)
        self._old: CatalogueFile[Any] | None = None
        if path and self._old_bytes.strip() and redo != "all":
            try:
                self._old = type(source)(self._old_bytes, path, source.wanted)
                self._old.units()
            except SyscombError as error:
                raise SyscombError(f"{error}; or give --overwrite to replace this output") from None

    def adopt_header(self) -> None:
        """Before the source is prepared, since the target's plural rule decides which forms there are."""
        if self._old:
            self._source.keep_header(self._old)
            self._has_header = True

    def merge(self, language: str | None) -> None:
        """Put what stays into the source, which then has only the rest open."""
        if self._old and not any(unit.original.strip() for unit in self._source.units()):
            raise SyscombError(f"{self._source.path}: has no text, so {self._path} was left as it is; check the input")
        if self._old and self._is_copy_of_source():
            self._old = None
        if self._old and language:
            self._check_language(language)
        self.lock.language = language
        self._merge = Merge(self._source, self._old, self.lock.units, self._redo)
        if self._is_subtitles and self._merge.extra:
            raise SyscombError(
                f"{self._path}: has cues that {self._source.path} lacks, such as {self._merge.extra[0]}; "
                "it may have been timed anew, so give another -o, or --overwrite"
            )

    def stays(self, unit_id: str) -> bool:
        return unit_id in self._merge.kept

    @property
    def has_new_doubts(self) -> bool:
        return self._merge.is_changed and bool(self._merge.outdated)

    def doubtful(self) -> Iterator[tuple[Segment, Result]]:
        """What stays, and still awaits review."""
        sources = {unit.id: unit for unit in self._source.units()} if self._merge.kept else {}
        for unit_id, entry in self._merge.kept.items():
            if entry.marks:
                result = Result(text=self._merge.kept_text(unit_id), id=unit_id, status="degraded", error=entry.marks)
                yield Segment({}, sources[unit_id].original, unit_id), result

    def write(self, job: FileJob, results: Iterable[Result], draft: Draft) -> None:
        results = list(results)
        data = job.fill(results)
        if self._old:
            self._merge.add_orphans()
            is_same = not (job.tasks or self._merge.is_changed or self._is_table)
            data = self._old_bytes if is_same else self._source.dump()
        draft.stream.write(data)
        # People do more to tables and subtitles than to edit their texts.
        draft.is_merged = self._has_header and not (self._is_table or self._is_subtitles)
        draft.has_edits = bool(self._merge.extra) or any(entry.by_person for entry in self._merge.kept.values())
        if self._path:
            if self._read() != self._old_bytes:
                draft.backup_reason = "was changed during the run"
            written = type(self._source)(data, self._path, self._source.wanted)
            self.lock.units = self._merge.entries(written.units(), job.notes, _stopgaps(job, results))
        self._report(job)

    def _read(self) -> bytes:
        return read_bytes(self._path) if self._path and self._path.is_file() else b""

    def _check_language(self, language: str) -> None:
        assert self._old
        if self.lock.language and not same_language(self.lock.language, language):
            raise SyscombError(
                f"{self._path}: is for {self.lock.language}, not {language}; give another -o, or --overwrite"
            )
        check_language(self._old, language)

    def _is_copy_of_source(self) -> bool:
        """People start a language by copying the source's file."""
        assert self._old
        if self.lock.units:
            return False
        texts = {unit.original for unit in self._source.units()}
        old = self._old.units()
        return len(old) > 1 and all(unit.source is None and unit.text in texts for unit in old)

    def _report(self, job: FileJob) -> None:
        merge = self._merge
        if not job.tasks and not merge.kept:
            _log.warning("%s has no unit that is neither translated nor locked", self._source.path)
        if merge.kept:
            people = sum(entry.by_person for entry in merge.kept.values())
            _log.warning(
                "%s: %d unit(s) stay as they were, %d of them people's; %d are new or changed",
                *(self._path, len(merge.kept), people, len(job.tasks)),
            )
        if merge.outdated:
            _log.warning("outdated, since the source changed after a person wrote them: %s", listed(merge.outdated))
        if merge.saved:
            _log.warning("people's texts that no longer fit the source are saved in the lock: %s", listed(merge.saved))
        if job.untranslated:
            ids = [task.unit.id for task in job.tasks if task.unit.id in job.untranslated]
            _log.warning("the source stands, for lack of a usable translation, in: %s", listed(ids))


def _stopgaps(job: FileJob, results: Sequence[Result]) -> set[str]:
    weak = {
        task.unit.id
        for task, own in job.by_task(results)
        if any(not _STOPGAP_MARKS.isdisjoint(result.degraded) for result in own)
    }
    return weak | job.untranslated
