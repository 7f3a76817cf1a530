"""From a project's patterns to its sources and their targets, with each platform's spelling of a language."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from syscomb.core.errors import SyscombError

if TYPE_CHECKING:
    from syscomb.project.config import FileSettings

_WILDCARD = re.compile(r"\*\*/|\*")
_ALL_LANGUAGES_IN_ONE = ".xcstrings", ".csv", ".tsv", ".xlsx"


def _android(tag: str) -> str:
    language, *rest = tag.split("-")
    return (
        tag
        if not rest
        else f"{language}-r{rest[0]}"
        if len(rest) == 1 and len(rest[0]) == 2
        else "b+" + tag.replace("-", "+")
    )


SPELLINGS: dict[str, Callable[[str], str]] = {
    "lang": str,  # pt-BR
    "lang_posix": lambda tag: tag.replace("-", "_"),  # pt_BR
    "lang_android": _android,  # pt-rBR
}


class Target(NamedTuple):
    source: Path
    path: Path
    language: str
    format: str | None
    name: str  # in the lock and in messages: its path in the project, and its language if it holds several


def expand(
    folder: Path, entries: Sequence["FileSettings"], languages: Sequence[str], spellings: Mapping[str, str]
) -> list[Target]:
    found = [
        _target(folder, entry, source, parts, language, {**spellings, **entry.spellings}.get(language))
        for entry in entries
        for source, parts in _sources(folder, entry)
        for language in languages
    ]
    # A glob may match what was written for it, as docs/**/*.md matches docs/de/index.md.
    written = {target.path for target in found if target.path != target.source}
    targets: dict[str, Target] = {}
    for target in (each for each in found if each.source not in written):
        if (first := targets.setdefault(target.name, target)) != target:
            shared = f"{first.language} and {target.language}" if first.source == target.source else "two sources"
            raise SyscombError(f"{target.name} is the target of {shared}; put {{lang}} and * or {{name}} in `target`")
    return list(targets.values())


def _sources(folder: Path, entry: "FileSettings") -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each with what its wildcards stand for."""
    pattern = PurePosixPath(entry.source.replace("\\", "/")).as_posix()
    if pattern.startswith("/") or re.search(r"\*\*(?!/)", pattern):
        raise SyscombError(f"write the source {entry.source!r} from the project's folder, as in docs/**/*.md")
    paths = folder.glob(re.sub(r"[\[?]", r"[\g<0>]", pattern)) if "*" in pattern else [folder / pattern]
    names = sorted(path.relative_to(folder).as_posix() for path in paths if path.is_file())
    if not names:
        raise SyscombError(f"no file is at the source {entry.source!r}; correct it, or take that [[files]] out")
    for name in names:
        is_excluded = any(re.fullmatch(_as_regex(each.rstrip("/")) + "(?:/.*)?", name) for each in entry.exclude)
        if not is_excluded and (match := re.fullmatch(_as_regex(pattern), name)):
            yield name, match.groups()


def _as_regex(pattern: str) -> str:
    pieces = re.split(r"(\*\*/|\*\*|\*)", pattern)
    wildcards = {"**/": "((?:[^/]+/)*)", "**": "(.*)", "*": "([^/]*)"}
    return "".join(wildcards.get(piece) or re.escape(piece) for piece in pieces)


def _target(
    folder: Path, entry: "FileSettings", source: str, parts: Sequence[str], language: str, spelling: str | None
) -> Target:
    fixed = entry.source.removeprefix("./").partition("*")[0].rpartition("/")[0]
    own = PurePosixPath(source)
    values = {name: spelling or spell(language) for name, spell in SPELLINGS.items()}
    values |= {"name": own.name, "stem": own.stem, "path": source.removeprefix(f"{fixed}/")}
    pattern = entry.target.replace("\\", "/") + "{path}" * entry.target.endswith("/")
    if len(_WILDCARD.findall(pattern)) > len(parts):
        raise SyscombError(f"the target {entry.target!r} has more wildcards than its source; remove some")
    following = iter(parts[len(parts) - len(_WILDCARD.findall(pattern)) :])

    def value(match: re.Match[str]) -> str:
        if match[1] is not None and match[1] not in values:
            raise SyscombError(f"a target cannot have {match[0]}; use {', '.join(f'{{{name}}}' for name in values)}")
        return next(following) if match[1] is None else values[match[1]]

    name = os.path.normpath(re.sub(rf"\{{([^{{}}]*)\}}|{_WILDCARD.pattern}", value, pattern)).replace(os.sep, "/")
    if not (folder / name).resolve().is_relative_to(folder.resolve()):
        raise SyscombError(f"the target {name} is outside the project's folder; move syscomb.toml above it")
    if name == source and own.suffix not in _ALL_LANGUAGES_IN_ONE:
        raise SyscombError(f"{name} would be its own target; put {{lang}} in `target`")
    return Target(folder / source, folder / name, language, entry.format, name + f"#{language}" * (name == source))
