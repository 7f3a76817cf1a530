"""`syscomb review`, and its `export` and `import`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from syscomb.cli import options
from syscomb.cli.app import review_app
from syscomb.cli.console import note, warn
from syscomb.core.errors import SyscombError

_Sheet = Annotated[Path, Argument(help="The workbook.")]
_Every = Annotated[bool, Option("--all", help="Every unit that no person has written or approved.")]


@review_app.callback(invoke_without_command=True)
def review(
    context: Context,
    project: options.ProjectPath = Path(),
    lang: options.Languages = None,
    every: _Every = False,
    port: Annotated[int, Option(min=0, max=65535, help="On loopback. 0 picks a free one.")] = 0,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
) -> None:
    """Review the project's doubtful units on a page, riskiest first."""
    if not context.invoked_subcommand:
        from syscomb.project.api import Project
        from syscomb.server.review import serve_review

        serve_review(Project(project), lang or (), every, port, browser, note)


@review_app.command("export")
def export(
    sheet: _Sheet = Path("review.xlsx"),
    output: Annotated[Path | None, Option("--output", "-o", hidden=True)] = None,
    project: options.ProjectPath = Path(),
    lang: options.Languages = None,
    every: _Every = False,
) -> None:
    """Write the doubtful units of all files to a workbook, riskiest first."""
    from syscomb.project.api import Project

    count = Project(project).export_review(output or sheet, lang or (), every=every)
    note(f"Wrote {count} unit(s) to {output or sheet}. Correct `result`, or put an x under `approved`.")


@review_app.command("import")
def import_(sheet: _Sheet = Path("review.xlsx"), project: options.ProjectPath = Path()) -> None:
    """Check a workbook's corrections, and put them into the project's files as people's texts."""
    from syscomb.project.api import Project

    outcomes = Project(project).import_review(sheet)
    for correction, refusal, faults in outcomes:
        if refusal:
            note(f"refused: {correction.file}: {correction.id[:80]}: {refusal}")
        for fault in () if refusal else faults:
            warn(f"{correction.file}: {correction.id[:80]}: {fault.name}: {fault.detail}")
    refused = sum(bool(each.refusal) for each in outcomes)
    note(f"{len(outcomes) - refused} row(s) imported")
    if refused:
        raise SyscombError(f"{refused} row(s) were refused; mend those, or export a new sheet, and import it again")
