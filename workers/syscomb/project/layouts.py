"""Finds a project's sources, targets and languages from the names of its files."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from syscomb.formats.contract import language_or_none
from syscomb.formats.known import named_by_suffix
from syscomb.project.paths import SPELLINGS
from syscomb.text.languages.cldr import is_known

_SKIPPED = {"node_modules", "vendor", "build", "dist", "target", "out", "obj", "bin", "Pods", "venv", "site-packages"}
_CODE = r"(?:b\+)?[a-z]{2,3}(?:[-_+]r?[A-Za-z0-9]{2,4}){0,2}(?:@[a-z]+)?"
_OLD_CODES = {"iw": "he", "in": "id", "ji": "yi"}  # Android's and Java's
_NO_LANGUAGES = {
    "app",
    "api",
    "src",
    "lib",
    "doc",
    "css",
    "img",
    "dev",
    "res",
    "www",
    "min",
    "new",
    "old",
    "tmp",
    "car",
    "tv",
}
_POSIX = ".po", ".pot", ".arb", ".properties", ".ts"  # these platforms write pt_BR
# Sources whose names have no language, their targets, and whether they count even with no translation yet.
_UNMARKED = (
    (r"(.*res/values)(/(?:strings?|plurals|arrays)[^/]*\.xml)", r"\1-{lang_android}\2", True),
    (r"(.*/messages|messages)(\.(?:xlf|xliff))", r"\1.{lang}\2", True),
    (r"(.*\.xcstrings)", r"\1", True),
    (r"(.*/[Mm]essages|[Mm]essages)(\.properties)", r"\1_{lang_posix}\2", True),
    (r"(.*)(\.properties)", r"\1_{lang_posix}\2", False),
    (r"(.*)(\.resx)", r"\1.{lang}\2", False),
)


class Layout(NamedTuple):
    source: str
    target: str
    spellings: dict[str, str]  # by each language that has a file, how its path spells it

    def odd_spellings(self) -> dict[str, str]:
        """Those that the target's placeholder would not give."""
        spell = SPELLINGS[found[1]] if (found := re.search(r"\{(lang\w*)\}", self.target)) else str
        return {tag: spelt for tag, spelt in self.spellings.items() if spell(tag) != spelt}


def tag_of(spelt: str) -> str | None:
    """From a language as paths spell it: pt_BR, pt-rBR, b+sr+Latn, sr@latin."""
    if not re.fullmatch(_CODE, spelt) or spelt in _NO_LANGUAGES:
        return None
    language, *rest = re.sub(r"-r(?=[A-Z]{2}$)", "-", spelt.removeprefix("b+").replace("+", "-")).split("-")
    tag = language_or_none("-".join([_OLD_CODES.get(language, language), *rest]))
    has_known_parts = tag and all(re.fullmatch(r"[A-Z]{2}|\d{3}|[A-Z][a-z]{3}", each) for each in tag.split("-")[1:])
    return tag if tag and has_known_parts and is_known(tag) else None


def language_in(path: Path) -> str | None:
    """The language that a file's name says, or else one of its two nearest folders."""
    places = _language_places("/".join(path.parts[-3:]))
    return next((tag for _, _, tag in sorted(places, key=lambda place: (-place[1], place[0]))), None)


def find_layouts(folder: Path, source_lang: str) -> list[Layout]:
    names, layouts = list(_files(folder)), {}
    for name in names:
        found = [
            Layout(name, target, _spellings(target, names, source_lang))
            for target in _targets(name, names, source_lang)
        ]
        if found := [each for each in found if each.spellings or not each.target.startswith("?")]:
            best = max(found, key=lambda each: len(each.spellings))
            best = best._replace(target=_with_best_placeholder(best.target.lstrip("?"), best.spellings))
            if best.target not in layouts or name.endswith(".pot"):
                layouts[best.target] = best
    return list(_as_globs(list(layouts.values()), names))


def _files(folder: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(each for each in folders if each not in _SKIPPED and not each.startswith("."))
        for path in (Path(parent, name) for name in sorted(files)):
            if (
                named_by_suffix(path)
                or (path.suffix == ".xml" and path.parent.name.startswith("values"))
                or _is_qt(path)
            ):
                yield path.relative_to(folder).as_posix()


def _is_qt(path: Path) -> bool:
    if path.suffix != ".ts" or not path.is_file():
        return False
    with path.open("rb") as stream:
        return b"<TS" in stream.read(200)


def _language_places(name: str) -> Iterator[tuple[int, int, str]]:
    """Where a path spells a language: as a folder, as a file's stem, or at the end of either."""
    for match in re.finditer(rf"(?:^|(?<=[/._-]))(?=({_CODE})(?:/|\.lproj/|\.\w+$))", name):
        if tag := tag_of(match[1]):
            yield *match.span(1), tag


def _targets(name: str, names: Sequence[str], source_lang: str) -> Iterator[str]:
    """The patterns that the targets of this file may have. One that starts with ? counts only if such files exist."""
    path = PurePosixPath(name)
    if path.suffix == ".pot":
        for parent in path.parent, path.parent.parent:
            for pattern in f"{{lang_posix}}/LC_MESSAGES/{path.stem}.po", f"{{lang_posix}}/{path.stem}.po":
                yield f"?{parent / pattern}"
        yield f"?{path.parent / f'{path.stem}-{{lang_posix}}.po'}"
        is_tree = path.parent.name in ("locale", "locales", "translations") and not any(
            each.endswith(".po") for each in names
        )
        yield str(path.parent / (f"{{lang_posix}}/LC_MESSAGES/{path.stem}.po" if is_tree else "{lang_posix}.po"))
        return
    places = list(_language_places(name))
    for start, end, tag in places:
        if tag == source_lang:
            placeholder = "{lang_posix}" if path.suffix in _POSIX or "_locales/" in name else "{lang}"
            yield name[:start] + placeholder + name[end:]
    for pattern, target, is_sure in _UNMARKED:
        if (match := re.fullmatch(pattern, name)) and not any(end > len(str(path.parent)) for _, end, _ in places):
            yield "?" * (not is_sure) + match.expand(target)


def _spellings(target: str, names: Sequence[str], source_lang: str) -> dict[str, str]:
    before, *rest = re.split(r"\{lang\w*\}", target.lstrip("?"))
    own = (
        name[len(before) : -len(rest[0])]
        for name in names
        if rest and name.startswith(before) and name.endswith(rest[0])
    )
    return {tag: spelt for spelt in own if (tag := tag_of(spelt)) and tag != source_lang}


def _with_best_placeholder(target: str, spellings: dict[str, str]) -> str:
    options = [target, *(re.sub(r"\{lang\w*\}", f"{{{name}}}", target) for name in SPELLINGS)]
    return min(options, key=lambda each: len(Layout("", each, spellings).odd_spellings()))


def _as_globs(layouts: Sequence[Layout], names: Sequence[str]) -> Iterator[Layout]:
    """The files of a language's own folder become one glob, which also finds those that are added later."""
    groups = defaultdict(list)
    for layout in layouts:
        head, _, tail = re.sub(r"(\{lang\w*\}(?:\.lproj)?)/", "\\1\0", layout.target).partition("\0")
        is_in_folder = (
            bool(tail) and layout.source.endswith(f"/{tail}") and "android" not in head and "_locales" not in head
        )
        groups[
            (layout.source.removesuffix(tail), head, PurePosixPath(tail).suffix) if is_in_folder else layout.source
        ].append(layout)
    for key, own in groups.items():
        if isinstance(key, str):
            yield own[0]
            continue
        folder, head, suffix = key
        glob = "**/" * any("/" in each.source.removeprefix(folder) for each in own) + f"*{suffix}"
        yield Layout(
            folder + glob, f"{head}/{glob}", {tag: spelt for each in own for tag, spelt in each.spellings.items()}
        )
