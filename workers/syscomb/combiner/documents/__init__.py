"""Keeps each document of a chunk consistent, by choosing among the paths that the decoder found sound."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from syscomb.combiner.documents.address import settle_address, settle_script
from syscomb.combiner.documents.offers import Offers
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
        decoded, lambda candidates: candidates.membership and candidates.membership.document
    ):
        members = list(group)
        settled += _settle(members, offset) if document else members
    return settled


def _settle(members: list[Candidates], offset: float) -> list[Candidates]:
    offers = []
    for candidates in members:
        assert candidates.membership
        chosen = choose_path(candidates, offset if candidates.source_length else 0.0)
        others = [path for path in candidates.membership.paths if path.text != chosen.text]
        offers.append(Offers(candidates.membership, [chosen, *others]))
    first = offers[0].membership
    source = language(first.source_lang) or likeliest_language([each.membership.source or "" for each in offers])
    target = language(first.target_lang) or likeliest_language([each.paths[0].text for each in offers])
    settle_script(offers, target)
    settle_address(offers, source, target)
    settle_wording(offers, source, target)
    settle_quotes(offers)
    return share_texts([_with_choice(each, own) for each, own in zip(members, offers, strict=True)])


def _with_choice(candidates: Candidates, offers: Offers) -> Candidates:
    """Engines that were set aside count as heard once the text is one of theirs."""
    path, engines = offers.paths[0], offers.membership.engines
    if not path.tokens or not PACKED_TOKEN.unpack_from(path.tokens)[-1] >> len(candidates.engines):
        return replace(candidates, paths=[path])
    return replace(
        candidates,
        paths=[path],
        engines=engines,
        missing=[name for name in candidates.missing if name not in engines],
        set_aside={name: reason for name, reason in candidates.set_aside.items() if name not in engines},
    )
