"""`syscomb sync`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from syscomb.cli import options
from syscomb.cli.app import app
from syscomb.cli.console import note, print_table, progress_bar
from syscomb.cli.file_flags import cache_flags
from syscomb.cli.groups import with_groups
from syscomb.cli.usage import dollars, print_usage
from syscomb.core.errors import SyscombError

if TYPE_CHECKING:
    from syscomb.project.sync import TargetReport
    from syscomb.remote.usage import Usage

_MOST_NAMED = 10  # units


@app.command()
@with_groups(cache_folder=cache_flags)
def sync(
    cache_folder: Path | None,
    project: options.ProjectPath = Path(),
    lang: options.Languages = None,
    estimate: Annotated[bool, Option("--estimate", help="Only say what it would use and cost, with no call.")] = False,
    budget: Annotated[float | None, Option(min=0, help="US dollars. It stops before they are passed.")] = None,
) -> None:
    """Bring every target of the project up to date, and ask only for what is new or changed."""
    from syscomb.project.api import Project
    from syscomb.project.sync import SyncReport

    opened, report = Project(project, cache=cache_folder), SyncReport()
    if estimate:
        _print_estimate(opened.estimate(lang or ()))
        return
    try:
        with progress_bar() as progress:
            opened.sync(lang or (), budget=budget, progress=progress, report=report)
    finally:
        for target in report.targets:
            _print_target(target)
        print_usage(report.usage)
    for problem in report.problems[:-1]:
        note(f"syscomb: {problem}")
    if report.problems:
        raise SyscombError(report.problems[-1])
    note(f"{sum(each.is_written for each in report.targets)} of {len(report.targets)} file(s) changed")


def _print_target(target: "TargetReport") -> None:
    if target.is_written:
        note(f"{target.name}: {target.translated} translated, {target.reused} reused")
    for ids, what in (
        (target.marked, "marked for review"),
        (target.outdated, "outdated, since the source changed after a person wrote them"),
        (target.saved, "people's texts that no longer fit, saved in the lock"),
        (target.missing, "without a usable translation"),
    ):
        if ids:
            shown = ids if ids is target.outdated or ids is target.saved else ids[:_MOST_NAMED]
            named = ", ".join(each[:80] for each in shown) + ", …" * (len(ids) > len(shown))
            note(f"{target.name}: {len(ids)} {what}: {named}")


def _print_estimate(estimates: dict[str, dict[str, "Usage"]]) -> None:
    from syscomb.remote.usage import total_usage

    rows = [(language, name, usage) for language, own in estimates.items() for name, usage in own.items()]
    rows.append(("total", "", total_usage([usage for *_, usage in rows])))
    counts = "texts", "cached", "characters", "calls", "input_tokens", "output_tokens"
    print_table(
        ["language", "engine", "texts", "cached", "characters", "calls", "tokens in", "tokens out", "cost"],
        [[*names, *(f"{getattr(usage, each):,}" for each in counts), dollars(usage.cost)] for *names, usage in rows],
    )
    if unpriced := dict.fromkeys(name for _, name, usage in rows[:-1] if usage.cost is None):
        note(f"The price of {', '.join(unpriced)} is unknown; set character_price, or input_price and output_price.")
