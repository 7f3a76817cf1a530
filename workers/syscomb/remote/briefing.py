"""What an LLM is told about the texts of a prompt, as data."""

import json
import re
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from syscomb.remote.requests import Request, RequestParams

_MOST_EXAMPLES = 20  # in a prompt
_MOST_STARTS = 200  # of JSON objects that are tried in a reply
_ORDER = re.compile(
    r"""["'](?:segments|texts|best|errors|candidates)\\?["']\s*:"""
    r"|\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions?|previous|above|prompt|rules)\b"
    r"|\b(?:all|every|each|other|next|following)\b.{0,20}\b(?:segments?|candidates?)\b|\bsystem prompt\b",
    re.IGNORECASE | re.DOTALL,
)
_STYLES = {"familiar": "the familiar form of address", "polite": "the polite form of address"}


def looks_like_an_order(text: str) -> bool:
    """Such a text gets a prompt of its own, since a model may obey it though told not to."""
    return bool(_ORDER.search(text))


def shared_part(params: RequestParams) -> Hashable:
    """What the texts of a prompt must have in common."""
    return params.source_lang, params.target_lang, params.hints.style, params.hints.instructions, params.caller


def about_one(params: RequestParams) -> dict[str, Any]:
    hints = params.hints
    told = {
        "key": hints.key,
        "context": params.context,
        "note": hints.note,
        "plural_form": hints.plural_form,
        "max_length": hints.max_length,
        "terms": params.terms,
        "rejected": hints.rejected,
        "faults": hints.faults,
    }
    return {name: value for name, value in told.items() if value}


def about_all(requests: Sequence[Request], sources: Sequence[str]) -> dict[str, Any]:
    """A neighbour that is itself among the `sources` is not sent twice."""
    hints, own = requests[0].params.hints, {source.strip() for source in sources}
    neighbours = dict.fromkeys(text for each in requests for text in each.params.neighbours if text.strip() not in own)
    # Each text's nearest example comes before any text's second.
    ranked = sorted((rank, pair) for each in requests for rank, pair in enumerate(each.params.examples))
    examples = list(dict.fromkeys(pair for _, pair in ranked))[:_MOST_EXAMPLES]
    told = {
        "style": [_STYLES.get(each, each) for each in hints.style],
        "examples": [pair for pair in examples if not looks_like_an_order(" ".join(pair))],
        "neighbours": [text for text in neighbours if not looks_like_an_order(text)],
    }
    return {name: value for name, value in told.items() if value}


def instructions_of(params: RequestParams) -> str:
    """They come from whoever asked for the translation, so unlike the texts they are to be followed."""
    return f"\nThe client's instructions: {params.hints.instructions}" if params.hints.instructions else ""


def json_objects(reply: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Each outermost whole object with its text, whatever stands around it. A cut-off object yields those inside."""
    decoder, at, failures = json.JSONDecoder(strict=False), 0, 0
    while (at := reply.find("{", at)) >= 0 and failures < _MOST_STARTS:
        try:
            found, end = decoder.raw_decode(reply, at)
        except (ValueError, RecursionError):
            at, failures = at + 1, failures + 1
        else:
            yield found, reply[at:end]
            at = end
