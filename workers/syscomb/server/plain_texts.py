"""Texts of the protocols that have no room for a status, in which an untranslated one would pass for a translation."""

import asyncio
import codecs
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from syscomb.core.options import Options
from syscomb.core.records import Segment, texts_by_engine
from syscomb.formats.contract import CatalogueFile, Languages
from syscomb.formats.documents.html import HtmlFile
from syscomb.project.pending_units import PendingUnits
from syscomb.server.backend import Translated
from syscomb.server.exchange import Exchange
from syscomb.server.refusals import RefusalError
from syscomb.server.service import Service, check_characters
from syscomb.text.glossary import Glossary

OpenMarkup = Callable[[str, Languages], CatalogueFile[Any]]


class PlainText(NamedTuple):
    text: str
    alternatives: Sequence[str] = ()


def open_html(text: str, languages: Languages) -> CatalogueFile[Any]:
    """The mark outranks a charset that the text may declare."""
    return HtmlFile(codecs.BOM_UTF8 + text.encode(errors="replace"), Path("the text"), languages)


def with_terms(segment: Segment, glossary: Glossary | None) -> Segment:
    pairs = glossary and glossary.pairs_in(segment.source or "")
    return replace(segment, options=replace(segment.options, glossary=pairs)) if pairs else segment


def refuse_failures(translated: Sequence[Translated]) -> None:
    for result, *_ in translated:
        if result.status == "failed":
            raise RefusalError(502, result.error or "no engine gave a translation")


async def translate_plainly(
    service: Service,
    exchange: Exchange,
    texts: Sequence[str],
    options: Options,
    open_markup: OpenMarkup | None = None,
    glossary: Glossary | None = None,
    deadline: float | None = None,
) -> list[PlainText]:
    """With `open_markup`, engines get the words of each text's blocks, and never its tags or escapes."""
    check_characters(texts)

    async def translate(segments: Sequence[Segment]) -> list[Translated]:
        asked = [with_terms(each, glossary) for each in segments]
        refuse_failures(translated := await service.translate_segments(exchange, asked, {}, deadline))
        return translated

    if not open_markup:
        own = replace(options, document="request") if options.style else options
        translated = await translate([Segment({}, text, str(number), own) for number, text in enumerate(texts, 1)])
        return [PlainText(each.result.text, _alternatives(each)) for each in translated]
    languages = Languages(options.source_lang, options.target_lang)
    jobs = await asyncio.to_thread(lambda: [PendingUnits(open_markup(text, languages), options).job for text in texts])
    segments = [
        replace(
            each, options=replace(each.options, context=options.context, document=(options.style and "request") or None)
        )
        for job in jobs
        for each in job.segments
    ]
    results = (each.result for each in await translate(segments))
    written = await asyncio.to_thread(lambda: [job.fill(islice(results, len(job.segments))) for job in jobs])
    if any(job.untranslated for job in jobs):
        raise RefusalError(502, "no engine kept the tags and placeholders of one of the texts")
    return [PlainText(data.decode("utf-8-sig")) for data in written]


def _alternatives(translated: Translated) -> list[str]:
    """The other texts that passed the checks."""
    result, texts = translated.result, texts_by_engine(translated.segment)
    return list(
        dict.fromkeys(text for name, text in texts.items() if name not in result.set_aside and text != result.text)
    )
