"""What a format string needs beyond having the source's placeholders."""

import re
from collections.abc import Iterator

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.checks.stats import signs
from syscomb.jit import Array
from syscomb.text.format_strings import DIRECTIVE, QT_ARGUMENT, Arguments
from syscomb.text.protected import PLACEHOLDER

_DIRECTIVE = re.compile(DIRECTIVE)
_QT = re.compile(QT_ARGUMENT)
_JAVA_ARGUMENT = re.compile(r"\{\d")
_ESCAPED = {mark: re.compile(rf"(?<!\\){mark}") for mark in "'%&#"}  # in Android's strings and in LaTeX
_LONE_APOSTROPHE = re.compile(r"(?<!')'(?!')")


class FormatStrings(Check):
    name = "markup"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        directives = (sources["markup"] != 0) & (sources["signs"] & (signs.PERCENT | signs.BRACE) != 0)
        escapes = sources["signs"] & signs.BACKSLASH != 0
        return (
            directives | escapes | (sources["signs"] & signs.PERCENT != 0) & (sources["literals"] != texts["literals"])
        )

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        if len(_numberings(text)) > 1 == len(_numberings(source)):
            yield self.found(CERTAIN, text.whole, "numbered and unnumbered arguments are mixed")
        if "%" in text.prose and "%" not in source.prose and _is_printf(source):
            at = text.prose.index("%")
            yield self.found(CERTAIN, (at, at + 1), "a percent sign must be doubled in a format string")
        # Doubled apostrophes show that the source is for Java's MessageFormat, where a lone one starts a quotation.
        if "''" in source.prose and _JAVA_ARGUMENT.search(source.string) and not _LONE_APOSTROPHE.search(source.prose):
            for match in _LONE_APOSTROPHE.finditer(text.prose):
                yield self.found(CERTAIN, match.span(), "an apostrophe must be doubled in a Java message")
        if "\\" in source.prose:
            for mark, bare in _ESCAPED.items():
                if "\\" + mark in source.prose and not bare.search(source.prose) and (found := bare.search(text.prose)):
                    yield self.found(CERTAIN, found.span(), f"{mark} needs a backslash, as in the source")
        yield from self._qt_arguments(source, text)

    def _qt_arguments(self, source: Passage, text: Passage) -> Iterator[Finding]:
        wanted = {piece.text for piece in source.spans if _QT.fullmatch(piece.text)}
        # Arguments count from 1, and some languages write "%1" for one per cent.
        if not wanted & {"%1", "%L1"} or any(each.percent_first for each in source.likely_languages):
            return
        written = {piece.text: piece.span for piece in text.spans if _QT.fullmatch(piece.text)}
        for argument in sorted(wanted - set(written)):
            yield self.found(CERTAIN, None, f"{quoted(argument)} is lost")
        if not any(each.percent_first for each in text.likely_languages):
            for argument in sorted(set(written) - wanted):
                yield self.found(CERTAIN, written[argument], f"{quoted(argument)} is not in the source")


def _numberings(passage: Passage) -> set[str]:
    directives = (piece.text for piece in passage.spans if piece.kind == PLACEHOLDER and "[" not in piece.text)
    return {Arguments().identify(each)[1] for each in directives} - {""}  # Go, with its %[1]d, may mix them


def _is_printf(passage: Passage) -> bool:
    return any(
        piece.kind == PLACEHOLDER and piece.text[-1] != "%" and _DIRECTIVE.fullmatch(piece.text)
        for piece in passage.spans
    )
