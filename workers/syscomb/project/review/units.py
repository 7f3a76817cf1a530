"""A project's doubtful units, and the way of people's corrections back into its files."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.records import Fault
from syscomb.formats.contract import Unit
from syscomb.project.catalogue_target import CatalogueTarget
from syscomb.project.config import Config
from syscomb.project.file_job import PLURAL_ID, with_safe_apostrophes
from syscomb.project.findings import faults_of
from syscomb.project.lock import LOCK_NAME, Lock, LockEntry, digest, file_digest
from syscomb.project.merge import source_digest, text_digest
from syscomb.project.opened import open_in_project
from syscomb.project.paths import Target
from syscomb.project.pending_units import plural_form

REFUSED_FAULTS = "markup", "message", "max_length"  # these break a program. Of the others, a person knows best
_NO_TARGET = "its file is no target of this project"


class ReviewUnit(NamedTuple):
    file: str  # the target's name
    language: str
    id: str
    source: str
    text: str
    context: str
    faults: str
    risk: float
    alternatives: Sequence[str]
    seen: str  # digests of its source and its text, to tell later whether either has changed


class Correction(NamedTuple):
    file: str
    id: str
    text: str  # the same text approves it
    seen: str


class Outcome(NamedTuple):
    correction: Correction
    refusal: str | None = None
    faults: Sequence[Fault] = ()


def doubtful_units(config: Config, lock: Lock, targets: Sequence[Target], every: bool = False) -> list[ReviewUnit]:
    """The marked ones first, and then by risk. With `every`, all that no person has written or approved."""
    found: list[tuple[bool, ReviewUnit]] = []
    for target in targets:
        if every or any(entry.is_doubtful for entry in lock.get(target.name).units.values()):
            found += _units(target, open_in_project(config, lock, target, "nothing"), every)
    return [unit for _, unit in sorted(found, key=lambda pair: (not pair[0], -pair[1].risk))]


def _units(target: Target, opened: CatalogueTarget, every: bool) -> Iterator[tuple[bool, ReviewUnit]]:
    for unit in opened.source.originals():
        entry, theirs = opened.merged.kept.get(unit.id), opened.merged.origin(unit.id)
        if entry and theirs and (entry.is_doubtful or (every and not entry.by_person)):
            form = plural_form(unit, target.language)
            about = (
                unit.context,
                unit.note,
                form and f"plural form: {form}",
                unit.limit and f"at most {unit.limit} characters",
            )
            context, faults = "; ".join(dict.fromkeys(map(str, filter(None, about)))), entry.marks or entry.notes
            risk = 1.0 if entry.untranslated or entry.by_person else entry.risk
            place = target.name, target.language, unit.id
            yield (
                bool(entry.marks),
                ReviewUnit(
                    *place, unit.original, theirs.text, context, faults, risk, entry.others, _seen(unit, theirs)
                ),
            )


def _seen(unit: Unit, theirs: Unit) -> str:
    return f"s{source_digest(unit)}-t{digest(theirs.text)}"


def try_corrections(
    config: Config, target: Target, opened: CatalogueTarget, corrections: Sequence[Correction]
) -> list[Outcome]:
    """What would become of each, in their order. Nothing is written."""
    units, outcomes = {unit.id: unit for unit in opened.source.originals()}, []
    for each in corrections:
        unit, theirs = units.get(each.id), opened.merged.origin(each.id)
        text = with_safe_apostrophes(opened.source, unit, each.text) if unit else each.text
        refusal: str | None
        if not unit or not theirs:
            refusal = "its source is gone or has changed"
        elif each.seen.partition("-")[0] != _seen(unit, theirs).partition("-")[0]:
            refusal = "its source has changed since"
        elif each.seen != _seen(unit, theirs) and text != theirs.text:
            refusal = "its translation has been changed in the file since"
        else:
            refusal = None if text.strip() else "it is empty"
        outcomes.append(Outcome(each._replace(text=text), refusal))
    texts = [(units[each.id], each.text) for each, refusal, _ in outcomes if not refusal]
    found = iter(
        faults_of(opened.source, texts, config.options(target.language), config.file(config.settings.glossary))
    )
    return [outcome if outcome.refusal else _with_faults(outcome.correction, next(found)) for outcome in outcomes]


def _with_faults(correction: Correction, faults: Sequence[Fault]) -> Outcome:
    refusals = (f"{fault.name}: {fault.detail}" for fault in faults if fault.name in REFUSED_FAULTS)
    return Outcome(correction, next(refusals, None), faults)


def apply_corrections(config: Config, lock: Lock, corrections: Sequence[Correction]) -> list[Outcome]:
    """Only the project's own targets are written. What is taken counts as a person's from then on."""
    targets, outcomes = {target.name: target for target in config.targets()}, []
    for name in dict.fromkeys(each.file for each in corrections):
        own = [each for each in corrections if each.file == name]
        try:
            if name not in targets:
                raise SyscombError(_NO_TARGET)
            opened = open_in_project(config, lock, targets[name], "nothing")
            tried = try_corrections(config, targets[name], opened, own)
            if taken := {each.id: each.text for each, refusal, _ in tried if not refusal}:
                _write(targets[name], opened, lock, taken)
            outcomes += tried
        except SyscombError as error:
            outcomes += [Outcome(each, str(error)) for each in own]
    return outcomes


def _write(target: Target, opened: CatalogueTarget, lock: Lock, texts: dict[str, str]) -> None:
    """Into the target as it stands, so that nothing else in it changes."""
    old, known = opened.old, opened.lock
    assert old
    ids = {key: theirs.id for key in texts if (theirs := opened.merged.origin(key))}
    for key, text in texts.items():
        old.put(ids[key], text)
    # The forms of a plural may share one flag, which must stay for those that still await review.
    before, stems = {unit.id: unit for unit in old.units()}, {PLURAL_ID.sub("", key) for key in ids.values()}
    unedited = [key for key, entry in known.units.items() if key in before and entry.text == text_digest(before[key])]
    for key in unedited:
        if key not in ids.values() and PLURAL_ID.sub("", key) in stems:
            old.put(key, before[key].text, known.units[key].marks)
    data = old.dump()
    if lost := old.untranslated:
        raise SyscombError(f"the text for {min(lost)} would change the document's structure")
    written = type(old)(data, target.path, old.wanted)
    written.align(opened.source, known.blocks)
    sources, new = ({unit.id: unit for unit in each.units()} for each in (opened.source, written))
    known.units |= {key: known.units[key]._replace(text=text_digest(new[key])) for key in unedited if key in new}
    for key in texts:
        if ids[key] in new:
            saved = known.units[ids[key]].saved if ids[key] in known.units else ""
            known.units[ids[key]] = LockEntry(
                source_digest(sources[key]), text_digest(new[ids[key]]), True, saved=saved
            )
    if known.files[1:] == (file_digest(opened.old_bytes),):
        known.files = known.files[0], file_digest(data)
    if opened.was_changed_meanwhile:
        raise SyscombError(f"{target.name} was changed just now; try again")
    lock.replace_target(target.name, known, partial(opened.replace_file, data, is_merged=True))


def seen_after(correction: Correction) -> str:
    """Its unit's `seen`, once it has been applied."""
    return f"{correction.seen.partition('-')[0]}-t{digest(correction.text)}"


class CorrectionChecker:
    """For checks as one types: it keeps the last target open, for as long as its files stay as they are."""

    def __init__(self, config: Config) -> None:
        self._config, self._targets = config, {target.name: target for target in config.targets()}
        self._open = lru_cache(maxsize=1)(self._read)

    def check(self, correction: Correction) -> Outcome:
        if not (target := self._targets.get(correction.file)):
            return Outcome(correction, _NO_TARGET)
        opened = self._open(target, tuple(path.stat().st_mtime_ns for path in (target.source, target.path)))
        return try_corrections(self._config, target, opened, [correction])[0]

    def _read(self, target: Target, times: tuple[int, ...]) -> CatalogueTarget:
        return open_in_project(self._config, Lock(self._config.folder / LOCK_NAME), target, "nothing")
