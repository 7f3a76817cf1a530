"""Which files `check` looks at: a project's targets, or any translated file with its source."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.options import NO_OPTIONS, Options
from syscomb.formats.contract import Languages
from syscomb.formats.known import CATALOGUES, format_of, open_catalogue
from syscomb.project.baseline import BASELINE_NAME, read_baseline
from syscomb.project.config import Config, find_config, read_config
from syscomb.project.findings import Finding, check_target
from syscomb.project.layouts import language_in
from syscomb.project.lock import LOCK_NAME, Lock, read_beside
from syscomb.project.opened import open_in_project, open_target
from syscomb.project.paths import Target


class CheckReport(NamedTuple):
    findings: list[Finding]  # that are not accepted. Paths are from the project's folder, or as they were given
    accepted: list[Finding]
    files: list[str]
    baseline: Path
    folder: Path

    @property
    def passed(self) -> bool:
        return not any(each.severity == "error" for each in self.findings)


def check(
    paths: Sequence[Path],
    source: Path | None = None,
    options: Options = NO_OPTIONS,
    glossary: Path | None = None,
    baseline: Path | None = None,
) -> CheckReport:
    """A path in a project stands for the targets that it is, holds or is the source of. None stands for all."""
    for path in paths:
        if not path.exists():
            raise SyscombError(f"{path}: does not exist; check the path")
    start = paths[0] if paths else Path()
    config = read_config(start) if not source and (find_config(start) or start.is_dir()) else None
    targets, folder = config.targets() if config else [], config.folder if config else Path()
    chosen: dict[Target, None] = dict.fromkeys(() if paths else targets)
    findings, files = [], []
    for path in paths:
        place = config.folder.resolve() if config and path.samefile(config.path) else path.resolve()
        own = [each for each in targets if any(file.resolve().is_relative_to(place) for file in each[:2])]
        chosen |= dict.fromkeys(own)
        if not own:
            files.append(Path(os.path.relpath(path, folder)).as_posix())
            findings += _check_file(path, source, options, glossary, files[-1])
    if config:
        findings += _check_project(config, list(chosen))
        files += [target.name.partition("#")[0] for target in chosen]
    accepted = read_baseline(baseline := baseline or folder / BASELINE_NAME)
    new, old = ([each for each in findings if (each.id in accepted) == wanted] for wanted in (False, True))
    return CheckReport(new, old, list(dict.fromkeys(files)), baseline, folder)


def _check_project(config: Config, targets: Sequence[Target]) -> list[Finding]:
    lock, glossary, findings = Lock(config.folder / LOCK_NAME), config.file(config.settings.glossary), list[Finding]()
    for target in targets:
        file = target.path.relative_to(config.folder).as_posix()
        try:
            opened = open_in_project(config, lock, target, "nothing")
        except SyscombError as error:
            cause = str(error).removeprefix(f"{target.path}: ")
            findings.append(Finding(file, None, "", target.language, "unreadable", cause, "error", ""))
        else:
            findings += check_target(opened, file, config.options(target.language), glossary)
    return findings


def _check_file(path: Path, source: Path | None, options: Options, glossary: Path | None, name: str) -> list[Finding]:
    if path.is_dir() or (format := format_of(path)) not in CATALOGUES:
        raise SyscombError(f"{path}: is no catalogue or document, and holds none of a project; name a translated file")
    own = open_catalogue(path, format, Languages(options.source_lang, options.target_lang))
    if not source and not own.is_multilingual and any(unit.source is None for unit in own.units()):
        raise SyscombError(f"{path}: does not hold its source; give that as --source")
    if not (language := options.target_lang or next(iter(own.text_languages()), None) or language_in(path)):
        raise SyscombError(f"{path}: does not say its language; give --target-lang")
    source_lang = options.source_lang or (language_in(source) if source else own.declared().source)
    options = Options(source_lang=source_lang, target_lang=language, protect=options.protect)
    opened = open_target(Target(source or path, path, language, None, name), options, read_beside(path), "nothing")
    return list(check_target(opened, name, options, glossary))
