"""What each of a project's targets needs from the engines, once people's translations have been reused."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.records import Segment
from syscomb.formats.tmx import read_tmx
from syscomb.project.annotations import with_glossary
from syscomb.project.catalogue_target import CatalogueTarget
from syscomb.project.config import Config
from syscomb.project.lock import Lock
from syscomb.project.memory import Memory
from syscomb.project.opened import open_in_project
from syscomb.project.paths import Target
from syscomb.project.pending_units import PendingUnits, is_open


class Plan(NamedTuple):
    target: Target
    opened: CatalogueTarget
    pending: PendingUnits
    segments: list[Segment]


def make_plans(config: Config, lock: Lock, targets: Sequence[Target], problems: list[str]) -> Iterator[Plan]:
    """A file that cannot be read is added to `problems`, and holds up no other."""
    for language, own in groupby(targets, lambda target: target.language):
        opened = {}
        for target in own:
            try:
                opened[target] = open_in_project(config, lock, target, "changed")
            except SyscombError as error:
                problems += [str(error)] * (str(error) not in problems)
        has_work = any(is_open(unit) for each in opened.values() for unit in each.source.originals())
        memory = _memory(config, lock, language, opened) if has_work else Memory()
        for target, each in opened.items():
            pending = PendingUnits(each.source, config.options(language), memory)
            segments, glossary = list(pending.job.segments), config.file(config.settings.glossary)
            yield Plan(target, each, pending, list(with_glossary(segments, glossary, True)) if glossary else segments)


def _memory(config: Config, lock: Lock, language: str, opened: dict[Target, CatalogueTarget]) -> Memory:
    memory = Memory()
    for target in config.targets([language]):
        with suppress(SyscombError):  # it is reported when it is due
            (opened.get(target) or open_in_project(config, lock, target, "nothing")).teach(memory)
    for name in config.settings.memory:
        for source, text in read_tmx(config.folder / name, config.settings.source_lang, language):
            memory.add(source, text)
    return memory
