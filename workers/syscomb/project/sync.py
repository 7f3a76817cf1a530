"""Brings a project's targets up to date. Each is written as soon as it is whole, together with its part of the lock."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from syscomb.core.errors import SyscombError
from syscomb.core.records import Result, Segment
from syscomb.project.config import Config
from syscomb.project.lock import Lock
from syscomb.project.paths import Target
from syscomb.project.stamps import Stamps
from syscomb.remote.usage import Usage

if TYPE_CHECKING:
    from syscomb.project.planning import Plan
    from syscomb.project.runs import Progress, TranslationRun

_log = logging.getLogger(__name__)

_WAVE_UNITS = 60_000  # that are held in memory while their targets' segments are asked for together


class TargetReport(NamedTuple):
    name: str
    translated: int = 0
    reused: int = 0
    marked: Sequence[str] = ()  # the ids of new texts that need review
    outdated: Sequence[str] = ()  # of people's texts whose source has changed
    saved: Sequence[str] = ()  # of people's texts that only the lock now holds
    missing: Sequence[str] = ()  # of units that got no translation
    is_written: bool = False


@dataclass
class SyncReport:
    targets: list[TargetReport] = field(default_factory=list)
    usage: dict[str, Usage] = field(default_factory=dict)  # by engine, and for the judge
    problems: list[str] = field(default_factory=list)  # why it is not complete; the next run goes on from there


def sync(
    config: Config,
    lock: Lock,
    targets: Sequence[Target],
    report: SyncReport,
    cache: Path | None,
    budget: float | None,
    progress: "Progress | None",
) -> None:
    """`report` is filled as the work goes on, so that it holds after an interruption too."""
    stamps, due = Stamps(config), []
    for target in targets:
        if (outdated := stamps.outdated_if_settled(target, lock)) is None:
            due.append(target)
        else:
            report.targets.append(TargetReport(target.name, outdated=outdated))
    if not due:
        return
    from syscomb.project.planning import make_plans

    with ExitStack() as stack:
        stack.callback(stamps.save)
        stack.callback(lock.save)
        run: TranslationRun | None = None
        for wave in _waves(make_plans(config, lock, due, report.problems)):
            segments = list(chain.from_iterable(plan.segments for plan in wave))
            if segments and not run:
                run = stack.enter_context(open_run(config, cache, budget, progress))
                stack.callback(lambda run=run: report.usage.update(run.client.usage))  # type: ignore[misc]
            answered = run.ask(segments, len(segments)) if run and segments else iter(())
            for plan in wave:
                own = list(islice(answered, len(plan.segments)))
                results = list(plan.pending.marked(run.combine(iter(own)))) if run and own else []
                report.targets.append(_write(plan, own, results, lock, stamps, report.problems))
            next(answered, None)  # lets it end
        if run:
            _note_shortfalls(run, report.problems)


def estimate(config: Config, lock: Lock, targets: Sequence[Target], cache: Path | None) -> dict[str, dict[str, Usage]]:
    """By language and engine."""
    from syscomb.project.planning import make_plans

    estimates, problems = dict[str, dict[str, Usage]](), list[str]()
    with open_run(config, cache, None, None) as run:
        for language, plans in groupby(make_plans(config, lock, targets, problems), lambda plan: plan.target.language):
            estimates[language] = run.client.estimate([segment for plan in plans for segment in plan.segments])
    if problems:
        raise SyscombError(problems[0])
    return estimates


def open_run(config: Config, cache: Path | None, budget: float | None, progress: "Progress | None") -> "TranslationRun":
    from syscomb.connectors.engines_file import read_engines
    from syscomb.core.profile import as_profile
    from syscomb.project.runs import TranslationRun

    if not config.settings.engines:
        raise SyscombError(f"{config.path}: names no engine; add a table [engines.NAME] with a kind")
    profile = as_profile(config.file(config.settings.profile))
    return TranslationRun(read_engines(config.path).open(), profile, cache, budget, progress, jobs=0)


def _waves(plans: Iterator["Plan"]) -> Iterator[list["Plan"]]:
    """A file that holds all its languages ends a wave, since the next language must read what this one writes."""
    wave, units = list["Plan"](), 0
    for plan in plans:
        wave.append(plan)
        units += len(plan.opened.merged.kept) + len(plan.segments)
        if units >= _WAVE_UNITS or plan.target.path == plan.target.source:
            yield wave
            wave, units = [], 0
    yield wave


def _write(
    plan: "Plan",
    segments: Sequence[Segment],
    results: Sequence[Result],
    lock: Lock,
    stamps: Stamps,
    problems: list[str],
) -> TargetReport:
    target, opened, job = plan.target, plan.opened, plan.pending.job
    data, merged = opened.render(job, results, segments), opened.merged
    ids = [task.unit.id for task in job.tasks]
    missing = [key for key in ids if key in job.untranslated]
    marked = [key for key in ids if key in job.notes and key not in job.untranslated]
    found = TargetReport(
        target.name, len(ids) - len(missing), len(job.reused), marked, merged.outdated, list(merged.saved), missing
    )
    if opened.was_changed_meanwhile:
        problems.append(f"{target.name} was changed during the run, and is left as it is; run it again")
        return TargetReport(target.name, missing=ids)
    if results and not (any(result.text for result in results) or job.reused or (merged.is_changed and opened.old)):
        return found  # a file of nothing but its source would pass for a translation
    if is_written := data != opened.old_bytes:
        lock.replace_target(target.name, opened.lock, partial(opened.replace_file, data))
    else:
        lock.set(target.name, opened.lock)
    if not any(entry.retry is True for entry in opened.lock.units.values()):
        source = data if target.path == target.source else opened.source.original_bytes
        stamps.settle(target, lock, source, data, merged.outdated)
    return found._replace(is_written=is_written)


def _note_shortfalls(run: "TranslationRun", problems: list[str]) -> None:
    if run.over_budget:
        problems.append(f"the budget left {run.over_budget} text(s) untranslated; run it again to go on")
    try:
        run.check()
    except SyscombError as error:
        problems.append(str(error))
