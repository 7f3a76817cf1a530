"""Files and projects, from Python. The commands call these."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from syscomb.core.errors import SyscombError
from syscomb.core.options import Options
from syscomb.project import sync
from syscomb.project.config import read_config
from syscomb.project.lock import LOCK_NAME, Lock
from syscomb.project.stamps import exclusively
from syscomb.remote.cache_folder import default_folder
from syscomb.remote.usage import Usage

if TYPE_CHECKING:
    from syscomb.connectors.engines_file import Engines
    from syscomb.project.checking import CheckReport
    from syscomb.project.review.units import Correction, Outcome, ReviewUnit
    from syscomb.project.runs import Progress

AnyPath = str | os.PathLike[str]


def _cache_folder(cache: AnyPath | bool | None) -> Path | None:
    return default_folder() if cache is True else Path(cache) if cache else None


class Project:
    """The project whose syscomb.toml is at `path`, or is the nearest from that folder up.

    `cache` is a folder for engines' outputs and verdicts; True is the user's cache folder, and False none.
    """

    def __init__(self, path: AnyPath = ".", *, cache: AnyPath | bool | None = True) -> None:
        self.config, self._cache = read_config(Path(path)), _cache_folder(cache)

    @classmethod
    def init(cls, folder: AnyPath = ".", *, source_lang: str = "en", target_langs: Sequence[str] = ()) -> Self:
        """Find the files and the engines' keys, and write syscomb.toml."""
        from syscomb.project.starting import start_project

        return cls(start_project(Path(folder), source_lang, target_langs).path)

    def sync(
        self,
        languages: Sequence[str] = (),
        *,
        budget: float | None = None,
        progress: "Progress | None" = None,
        report: sync.SyncReport | None = None,
    ) -> sync.SyncReport:
        """Translate what is new or changed, for at most `budget` US dollars. A given `report` outlasts an error."""
        report, targets = report or sync.SyncReport(), self.config.targets(list(languages))
        with self._writing() as lock:
            sync.sync(self.config, lock, targets, report, self._cache, budget, progress)
        return report

    def estimate(self, languages: Sequence[str] = ()) -> dict[str, dict[str, Usage]]:
        """What `sync` would use and cost, by language and engine. It makes no call, and needs no key."""
        return sync.estimate(self.config, self._lock(), self.config.targets(list(languages)), self._cache)

    def check(self) -> "CheckReport":
        return check_files([self.config.path])

    def doubtful_units(self, languages: Sequence[str] = (), *, every: bool = False) -> "list[ReviewUnit]":
        """The riskiest first. With `every`, all that no person has written or approved."""
        from syscomb.project.review.units import doubtful_units

        return doubtful_units(self.config, self._lock(), self.config.targets(list(languages)), every)

    def correct(self, corrections: "Sequence[Correction]") -> "list[Outcome]":
        """Each is a unit's `file`, `id`, new text and `seen`. One that is refused changes nothing."""
        from syscomb.project.review.units import Correction, apply_corrections

        with self._writing() as lock:
            try:
                return apply_corrections(self.config, lock, [Correction(*each) for each in corrections])
            finally:
                lock.save()

    def export_review(self, path: AnyPath, languages: Sequence[str] = (), *, every: bool = False) -> int:
        """Write `doubtful_units` as a workbook, and return their number."""
        from syscomb.project.backups import replace_output
        from syscomb.project.review.sheet import sheet_bytes

        if Path(path).suffix.lower() != ".xlsx":
            raise SyscombError(f"{path}: the review is a workbook; end its name with .xlsx")
        units = self.doubtful_units(languages, every=every)
        with replace_output(Path(path), keep_suffix=True) as draft:
            draft.stream.write(sheet_bytes(units))
        return len(units)

    def import_review(self, path: AnyPath) -> "list[Outcome]":
        from syscomb.project.review.sheet import read_corrections

        return self.correct(read_corrections(Path(path)))

    def _lock(self) -> Lock:
        return Lock(self.config.folder / LOCK_NAME)

    @contextmanager
    def _writing(self) -> Iterator[Lock]:
        with exclusively(self.config):
            yield self._lock()


def check_files(
    paths: Sequence[AnyPath] = (),
    *,
    source: AnyPath | None = None,
    glossary: AnyPath | None = None,
    baseline: AnyPath | None = None,
    **options: Any,
) -> "CheckReport":
    """As `syscomb check`. The options that count are `source_lang`, `target_lang` and `protect`."""
    from syscomb.project.checking import check

    files = [Path(each) if each else None for each in (source, glossary, baseline)]
    return check(list(map(Path, paths)), files[0], Options(**options), *files[1:])


def translate_file(
    path: AnyPath,
    output: AnyPath,
    engines: "Engines",
    *,
    profile: AnyPath | None = None,
    cache: AnyPath | bool | None = True,
    glossary: AnyPath | None = None,
    review: AnyPath | None = None,
    input_format: str | None = None,
    overwrite: bool = False,
    **options: Any,
) -> dict[str, Usage]:
    """As `syscomb translate`. It returns each engine's usage. If one failed, it writes the output and raises."""
    from syscomb.connectors.engines_file import open_engines
    from syscomb.core.profile import as_profile
    from syscomb.pipeline.routing import with_languages
    from syscomb.project import translation
    from syscomb.project.destination import Destination
    from syscomb.project.runs import TranslationRun

    loaded, terms = as_profile(profile), Path(glossary) if glossary else None
    source = translation.SourceFile(Path(path), with_languages(Options(**options), loaded), input_format, terms)
    destination = Destination(Path(output), None, Path(review) if review else None, overwrite, [source.path, terms])
    with TranslationRun(open_engines(engines), loaded, _cache_folder(cache), jobs=0) as run:
        translation.translate_file(source, destination, run, None)
        run.check()
        return run.client.usage
