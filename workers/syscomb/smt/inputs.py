"""What the user gives to train on, checked before any long work starts."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_in_step, read_lines
from syscomb.smt.source.parse_cache import Report, analyse_once
from syscomb.smt.source.parser import NO_PARSER, load_parser
from syscomb.smt.source.parses import Sentence, is_conllu, read_conllu

_MIN_CORRELATION = 0.3  # of the two sides' lengths; translations have 0.8 or more, unrelated lines 0
_BLOCK = 500  # lines judged together, so that a slip in the middle of a file is found


class Source:
    """A file of source sentences: text, or CoNLL-U."""

    def __init__(self, path: Path, parser: str) -> None:
        self.path, self._parser = path, parser
        self._given = list(read_conllu(path)) if is_conllu(path) else None
        self.texts = list(read_lines(path)) if self._given is None else ["".join(s.words) for s in self._given]

    def check_parser(self, needed_by: str | None) -> None:
        """Raise unless the words can be found, and parsed if a recipe needs that."""
        if self._given is None and self._parser != NO_PARSER:
            load_parser(self._parser)
        elif needed_by and not any(sentence.parses for sentence in self._given or ()):
            raise SyscombError(
                f"{self.path}: has no parses, which {needed_by} needs; name a spaCy model with --parser, "
                "or give a .conllu file with heads"
            )

    def sentences(self, parses: int, cache: Path, report: Report) -> list[Sentence]:
        if self._given is not None:
            return self._given
        return list(analyse_once(self.texts, self._parser, parses, cache, report))


class Inputs:
    def __init__(
        self,
        sources: Sequence[Path],
        targets: Sequence[Path],
        dev_source: Path,
        dev_refs: Sequence[Path],
        lm: Path | None,
        parser: str,
    ) -> None:
        if len(sources) != len(targets):
            raise SyscombError(
                f"there are {len(sources)} --source and {len(targets)} --target files; give them in pairs"
            )
        self.parser, self.lm = parser, lm
        self.sources = [Source(path, parser) for path in sources]
        self.targets = [list(read_lines(path)) for path in targets]
        self.dev = Source(dev_source, parser)
        self.dev_refs = list(read_in_step(dev_refs))  # for each sentence
        for source, path, lines in zip(self.sources, targets, self.targets, strict=True):
            _check_pair(source, path, lines)
        for path, *column in zip(dev_refs, *self.dev_refs, strict=True):
            _check_pair(self.dev, path, column)

    @cached_property
    def digest(self) -> str:
        """Changes with anything that training depends on."""
        digest = hashlib.sha256(self.parser.encode())
        for lines in [source.texts for source in [*self.sources, self.dev]] + self.targets + self.dev_refs:
            digest.update("\n".join(lines).encode() + b"\0")
        if self.lm:
            with self.lm.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        return digest.hexdigest()


def _check_pair(source: Source, path: Path, lines: Sequence[str]) -> None:
    if len(source.texts) != len(lines):
        raise SyscombError(
            f"{path}: has {len(lines)} lines, but {source.path} has {len(source.texts)} sentences; "
            "every sentence needs its translation on the same line"
        )
    lengths = np.array([[len(text.strip()) for text in side] for side in (source.texts, lines)])
    if not lengths.all(axis=0).any():
        raise SyscombError(f"{source.path} and {path}: no line has text in both; give one sentence a line")
    for start in range(0, len(lines) - _BLOCK + 1, _BLOCK):
        block = lengths[:, start : start + _BLOCK]
        is_varied = (block.std(axis=1) > block.mean(axis=1) / 4).all()  # even lengths tell nothing
        if is_varied and np.corrcoef(block)[0, 1] < _MIN_CORRELATION:
            raise SyscombError(
                f"{path}: the lengths of lines {start + 1} to {start + _BLOCK} do not follow those in {source.path}; "
                "the files have slipped out of step, so align them again"
            )
