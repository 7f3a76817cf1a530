"""The state of the files behind an engine on this machine, so that a shared cache notices when one changes."""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

_MOST_HASHED_BYTES = 2**22  # a larger file is known by its size and time
_MOST_FILES = 200  # of a folder


def fingerprints(paths: Iterable[Path]) -> dict[str, str]:
    """By path, for those that exist. A folder stands for the files directly in it."""
    found = {}
    for path in paths:
        with suppress(OSError, ValueError):  # a word of a command need not be a possible path
            for file in sorted(path.iterdir())[:_MOST_FILES] if path.is_dir() else [path]:
                if file.is_file() and file.suffix != ".log":
                    found[str(file)] = _fingerprint(file)
    return found


def named_by(command: str, folder: Path) -> Iterator[Path]:
    """Whatever its words could name: programs, scripts, modules and models, but not what it writes to."""
    lexer = shlex.shlex(os.path.expandvars(command), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        words = command.split()
    folders, is_tee = [folder], False
    for before, word in pairwise(["", *words]):
        is_tee = word == "tee" or (is_tee and word[:1] not in "|;&")
        if is_tee or before.endswith(">"):
            continue
        name = os.path.expanduser(re.sub(r"^[\w-]+=", "", word))  # noqa: PTH111, since Path raises for an unknown user
        if before == "cd":
            folders.append(folders[-1] / name)
            continue
        if before == "-m":
            yield folders[-1] / name.replace(".", "/")
            yield folders[-1] / f"{name.replace('.', '/')}.py"
        if not folder.is_relative_to(os.path.normpath(folders[-1] / name)):  # the project's folder holds its results
            yield folders[-1] / name
        if program := shutil.which(name):
            yield Path(program).absolute()


def _fingerprint(file: Path) -> str:
    status = file.stat()
    if status.st_size > _MOST_HASHED_BYTES or not os.access(file, os.R_OK):
        return f"{status.st_size} {status.st_mtime_ns}"
    return hashlib.sha256(file.read_bytes()).hexdigest()
