"""Keeps each document of a chunk consistent, by choosing among the paths that the decoder found sound."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from syscomb.combiner.documents.address import settle_address, settle_script
from syscomb.combiner.documents.alternatives import Alternatives
from syscomb.combiner.documents.quotes import settle_quotes
from syscomb.combiner.documents.repeats import share_texts
from syscomb.combiner.documents.wording import settle_wording
from syscomb.combiner.finish.length import choose_path
from syscomb.core.records import PACKED_TOKEN, Candidates
from syscomb.text.languages import language
from syscomb.text.styles import likeliest_language


def settle_documents(decoded: Sequence[Candidates], offset: float) -> list[Candidates]:
    """A segment of a document is left with one path."""
    settled: list[Candidates] = []
    for document, group in groupby(
        decoded, lambda candidates: candidates.document_context and candidates.document_context.document
    ):
        members = list(group)
        settled += _settle(members, offset) if document else members
    return settled


def _settle(members: list[Candidates], offset: float) -> list[Candidates]:
    alternatives = []
    for candidates in members:
        assert candidates.document_context
        chosen = choose_path(candidates, offset if candidates.source_length else 0.0)
        others = [path for path in candidates.document_context.paths if path.text != chosen.text]
        alternatives.append(Alternatives(candidates.document_context, [chosen, *others]))
    first = alternatives[0].document_context
    source = language(first.source_lang) or likeliest_language(
        [each.document_context.source or "" for each in alternatives]
    )
    target = language(first.target_lang) or likeliest_language([each.paths[0].text for each in alternatives])
    settle_script(alternatives, target)
    settle_address(alternatives, source, target)
    settle_wording(alternatives, source, target)
    settle_quotes(alternatives)
    return share_texts([_with_choice(each, own) for each, own in zip(members, alternatives, strict=True)])


def _with_choice(candidates: Candidates, alternatives: Alternatives) -> Candidates:
    """Engines that were set aside count as heard once the text is one of theirs."""
    path, engines = alternatives.paths[0], alternatives.document_context.engines
    if not path.tokens or not PACKED_TOKEN.unpack_from(path.tokens)[-1] >> len(candidates.engines):
        return replace(candidates, paths=[path])
    return replace(
        candidates,
        paths=[path],
        engines=engines,
        missing=[name for name in candidates.missing if name not in engines],
        set_aside={name: reason for name, reason in candidates.set_aside.items() if name not in engines},
    )
