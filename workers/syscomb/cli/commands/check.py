"""`syscomb check`"""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from syscomb.cli import options
from syscomb.cli.app import app
from syscomb.cli.console import note
from syscomb.core.display import printable
from syscomb.core.errors import SyscombError

if TYPE_CHECKING:
    from syscomb.project.findings import Finding


@app.command()
def check(
    paths: Annotated[
        list[Path] | None, Argument(metavar="[PATH...]", help="Files or folders. Default: the whole project.")
    ] = None,
    source: Annotated[Path | None, Option("--source", help="For a file outside a project that lacks its own.")] = None,
    source_lang: options.SourceLanguage = None,
    target_lang: options.TargetLanguage = None,
    glossary: options.GlossaryPath = None,
    protect: options.Protect = None,
    format: Annotated[Literal["text", "json", "github"], Option(help="github annotates a pull request.")] = "text",
    baseline: Annotated[Path | None, Option(help="The accepted findings. Default: syscomb.baseline.")] = None,
    write_baseline: Annotated[bool, Option("--write-baseline", help="Accept all that is found now.")] = False,
    accept: Annotated[list[str] | None, Option(metavar="ID", help="Accept this finding. Repeats.")] = None,
) -> None:
    """Find faults, and missing or outdated translations, with no key and no network. Any gives status 1."""
    from syscomb.project import baseline as baselines
    from syscomb.project.api import check_files

    languages = {"source_lang": source_lang, "target_lang": target_lang, "protect": tuple(protect or ())}
    report = check_files(paths or (), source=source, glossary=glossary, baseline=baseline, **languages)
    acceptable = {each.id: each for each in (*report.findings, *report.accepted) if each.id}
    for unknown in set(accept or ()) - acceptable.keys():
        raise SyscombError(f"no finding has the id {unknown}; copy it from the end of a line of `syscomb check`")
    if accepted := acceptable.keys() if write_baseline else set(accept or ()):
        baselines.accept(report.baseline, map(acceptable.__getitem__, accepted), report.files * write_baseline)
        note(f"{len(accepted)} finding(s) are accepted in {report.baseline}")
        report = report._replace(findings=[each for each in report.findings if each.id not in accepted])
    # GitHub wants paths from the repository's root, wherever the step runs.
    root = os.environ.get("GITHUB_WORKSPACE", ".") if format == "github" else "."
    findings = [each._replace(file=os.path.relpath(report.folder / each.file, root)) for each in report.findings]
    if format == "json":
        print(json.dumps([each._asdict() for each in findings], ensure_ascii=False, indent=1))
    for finding in findings * (format != "json"):
        print(_annotation(finding) if format == "github" else _line(finding))
    errors = sum(each.severity == "error" for each in findings)
    note(f"{errors} error(s) and {len(findings) - errors} warning(s) in {len(report.files)} file(s)")
    if errors:
        raise Exit(1)


def _line(finding: "Finding") -> str:
    place = finding.file + f":{finding.line}" * bool(finding.line)
    about = ": ".join(filter(None, [finding.severity, finding.key[:80], finding.name, finding.detail]))
    return printable(f"{place}: {about}" + f" [{finding.id}]" * bool(finding.id))


def _annotation(finding: "Finding") -> str:
    """A workflow command, escaped as GitHub's toolkit does."""

    def escaped(text: str, special: str = "") -> str:
        return "".join(f"%{ord(each):02X}" if each in f"%\r\n{special}" else each for each in text)

    fields = {"file": finding.file, "line": str(finding.line or 1), "title": f"{finding.name} ({finding.language})"}
    listed = ",".join(f"{name}={escaped(value, ':,')}" for name, value in fields.items())
    return (
        f"::{finding.severity} {listed}::{escaped(printable(f'{finding.key[:80]}: {finding.detail} [{finding.id}]'))}"
    )
