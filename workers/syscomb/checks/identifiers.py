"""Codes, names in programs and file names come through unchanged: KT5500031, max_length, setup.exe."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher

from syscomb.checks.contract import CERTAIN, LIKELY, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.jit import Array
from syscomb.text.scanner import CAPITAL, NUMBER

_CODE = re.compile(r"(?!\d\d?H\d\d\b)(?=\D*+\d)[A-Za-z\d]++(?:[-_/.][A-Z\d]++)*+")  # 11H00 is a time
_SNAKE_CASE = re.compile(r"[A-Za-z][A-Za-z\d]*+(?:_[A-Za-z\d]++)++")
_CAMEL_CASE = re.compile(r"[a-z]{2,}+(?:[A-Z][a-z\d]++)++$")
_FILE = re.compile(r"[\w.-]{2,}\.[a-z]{2,4}(?![a-z])")  # or a host
_GAPS = re.compile("[‐‑–]")
_LONGEST = 64
_MOST = 20  # compared with one another
_SIMILAR = 0.7
_SERIAL_DIGITS = 3  # fewer may be a translated name: G7, CO2, Q3


class Identifiers(Check):
    name = "identifier"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return (sources["kept_identifiers"] != 0) & (sources["kept_identifiers"] != texts["kept_identifiers"])

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if not (wanted := source.worked_out(_identifiers)):
            return
        letters = _bare(text.string)
        if not (lost := [each for each in wanted if _bare(each) not in letters]):
            return
        original = _bare(source.string)
        new = {each: span for each, span in _identifiers(text).items() if _bare(each) not in original}
        for identifier in lost:
            if changed := next((each for each in new if _is_changed(identifier, each)), None):
                yield self.found(CERTAIN, new.pop(changed), f"{quoted(identifier)} became {quoted(changed)}")
            elif _is_missed(identifier, letters):
                yield self.found(LIKELY, None, f"{quoted(identifier)} is lost")


def _identifiers(passage: Passage) -> dict[str, tuple[int, int]]:
    found: dict[str, tuple[int, int]] = {}
    for start, end, flags, _ in passage.token_rows:
        word = passage.string[start:end]
        if word.isalpha() and (word[0].isupper() or not flags & CAPITAL):
            continue
        if len(word) > _LONGEST or len(found) == _MOST or flags & (NUMBER | CAPITAL) == NUMBER:
            continue
        match = _FILE.match(word) or _SNAKE_CASE.match(word) or _CAMEL_CASE.match(word) or _CODE.match(word)
        if match and not match[0].isdigit() and (match.re is not _CODE or _CODE.fullmatch(match[0])):
            found[match[0]] = start, end
    return found


def _bare(string: str) -> str:
    """Hyphens, spaces and case vary by language: COVID-19, Covid19."""
    return _GAPS.sub("", unicodedata.normalize("NFKC", string).lower().replace(" ", "").replace("-", ""))


def _is_missed(identifier: str, letters: str) -> bool:
    """Whether no translation would do without it."""
    is_serial = sum(map(str.isdigit, identifier)) >= _SERIAL_DIGITS and not _has_digits(identifier, letters)
    return is_serial or identifier.startswith("www.") or bool(_SNAKE_CASE.fullmatch(identifier))


def _has_digits(identifier: str, letters: str) -> bool:
    """Whether only its letters are gone, as when they are transliterated or were a currency: RMB500."""
    return all(run in re.sub(r"[.,]", "", letters) for run in re.findall(r"\d+", identifier))


def _is_changed(identifier: str, other: str) -> bool:
    if _FILE.fullmatch(identifier):
        return identifier.rpartition(".")[2] == other.rpartition(".")[2]
    if any(style.fullmatch(identifier) and style.fullmatch(other) for style in (_SNAKE_CASE, _CAMEL_CASE)):
        return True
    # Other letters before the same few digits may be a translation: EU27 is UE27.
    digits, other_digits = (re.sub(r"\D", "", each) for each in (identifier, other))
    if digits == other_digits and len(digits) < _SERIAL_DIGITS:
        return False
    same_letters = identifier[0].isalpha() and re.sub(r"\d+", "0", identifier) == re.sub(r"\d+", "0", other)
    return same_letters or SequenceMatcher(None, _bare(identifier), _bare(other)).ratio() >= _SIMILAR
