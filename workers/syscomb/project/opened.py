"""A project's target, read together with its source and its part of the lock."""

from syscomb.core.errors import SyscombError
from syscomb.core.options import Options
from syscomb.formats.contract import Languages
from syscomb.formats.known import CATALOGUES, format_of, open_catalogue
from syscomb.project.catalogue_target import CatalogueTarget
from syscomb.project.config import Config
from syscomb.project.lock import Lock, TargetLock, read_beside
from syscomb.project.merge import Redo
from syscomb.project.paths import Target
from syscomb.project.pending_units import prepare


def open_target(target: Target, options: Options, lock: TargetLock, redo: Redo, engines: str = "") -> CatalogueTarget:
    """Merged, so that its source has all that stays, and only the rest open. Nothing is written."""
    if (format := format_of(target.source, target.format)) not in CATALOGUES:
        raise SyscombError(f"{target.source}: is no catalogue or document; name its `format`, or use `translate`")
    source = open_catalogue(target.source, format, Languages(options.source_lang, options.target_lang))
    opened = CatalogueTarget(source, target.path, lock, redo, remedy=f"mend or delete {target.path.name}")
    opened.adopt_header()
    language = prepare(source, options).target_lang
    if target.path == target.source:  # its own translations are the target's, and the lock says what becomes of them
        source.reopen([unit.id for unit in source.units()])
    opened.merge(language, engines)
    return opened


def open_in_project(config: Config, lock: Lock, target: Target, redo: Redo) -> CatalogueTarget:
    """A file that `translate` wrote brings its own lock."""
    known = lock.get(target.name) if lock.section(target.name) else read_beside(target.path)
    return open_target(target, config.options(target.language), known, redo, config.engines_digest)
