"""Gives segments the options that come from other files: their terms, and their documents."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain, islice
from pathlib import Path

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_lines
from syscomb.core.options import Options, as_options
from syscomb.core.records import Segment
from syscomb.formats.contract import Languages

_OPENING_SEGMENTS = 50  # show the source's language, where nothing names it


def with_glossary(segments: Iterable[Segment], path: Path, is_quiet: bool = False) -> Iterator[Segment]:
    """Each segment gets only the pairs that apply to it."""
    from syscomb.formats.tables.glossary import read_glossary
    from syscomb.text.glossary import Glossary
    from syscomb.text.styles import likeliest_language

    segments = iter(segments)
    opening = list(islice(segments, _OPENING_SEGMENTS))

    @cache
    def glossary(source: str | None, target: str | None) -> Glossary:
        likely = None if source else likeliest_language([each.source or "" for each in opening])
        return Glossary(*read_glossary(path, Languages(source, target), likely.code if likely else None))

    applied, users = set[str](), 0
    for segment in chain(opening, segments):
        if segment.source is None:
            raise SyscombError(f"{path}: a glossary needs the source, which segment {segment.id} lacks; add --source")
        options = segment.options
        if pairs := glossary(options.source_lang, options.target_lang).pairs_in(segment.source):
            options = _with(options, "glossary", options.glossary + pairs)
            segment = replace(segment, options=options)
            applied.update(term for term, _ in pairs)
            users += 1
        yield segment
    if opening and not is_quiet:
        logging.getLogger("syscomb").warning("%s: %d term(s) applied, in %d segment(s)", path, len(applied), users)


def with_documents(segments: Iterable[Segment], path: Path) -> Iterator[Segment]:
    """The file has a document's id for each segment, one a line."""
    ids = read_lines(path)
    for number, segment in enumerate(segments):
        if (document := next(ids, None)) is None:
            raise SyscombError(f"{path}: has only {number} lines; every segment needs the id of its document")
        yield replace(segment, options=_with(segment.options, "document", document.strip()))
    if any(map(str.strip, ids)):
        raise SyscombError(f"{path}: has more lines than there are segments; give one id for each")


@lru_cache(maxsize=4096)
def _with(options: Options, name: str, value: object) -> Options:
    return as_options({name: value}, options)
