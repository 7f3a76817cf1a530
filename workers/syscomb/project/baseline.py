"""The findings that a person has accepted: a line for each, sorted, so that git can merge it."""

from collections.abc import Iterable
from pathlib import Path

from syscomb.core.display import printable
from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines, write_atomically
from syscomb.project.findings import Finding

BASELINE_NAME = "syscomb.baseline"

_HEADER = "# syscomb baseline 1"


def read_baseline(path: Path) -> dict[str, str]:
    """By a finding's id, its line."""
    lines = [line for line in read_lines(path) if line.strip()] if path.is_file() else []
    if lines and lines[0].strip() != _HEADER:
        raise SyscombError(f"{path}: does not start with {_HEADER!r}; upgrade syscomb, or name another --baseline")
    return {line.split()[-1]: line for line in lines if not line.startswith("#")}


def accept(path: Path, findings: Iterable[Finding], checked_files: Iterable[str] = ()) -> None:
    """Earlier lines stay, but for those of the `checked_files`."""
    replaced = tuple(f"{file} " for file in checked_files)
    lines = {line for line in read_baseline(path).values() if not line.startswith(replaced)}
    lines |= {printable(f"{each.file} {' '.join(each.key.split())[:80]} {each.name} {each.id}") for each in findings}
    with write_atomically(path) as stream:
        stream.write("".join(f"{line}\n" for line in (_HEADER, *sorted(lines))).encode())
