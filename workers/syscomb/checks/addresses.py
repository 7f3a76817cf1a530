"""URLs, e-mail addresses, mentions and code come through unchanged."""

import re
from collections.abc import Iterator

from syscomb.checks.contract import CERTAIN, LIKELY, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.jit import Array
from syscomb.text.protected import LITERAL

_ADDRESS = re.compile(r"[^%&\\]*/|[\w.+-]+@[\w-]+\.|@\w|`")
_REACH = 5  # a text that has lost more is reported for these


class Addresses(Check):
    name = "address"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return sources["literals"] != texts["literals"]

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        wanted, written = _addresses(source), _addresses(text)
        lost = [address for address in wanted if address not in written]
        added = [address for address in written if address not in wanted]
        # Without spaces around it, an address may run into the words beside it, in the source or in the text.
        lost = [address for address in lost[:_REACH] if not _occurs(address, text.string)]
        added = [address for address in added[:_REACH] if not _occurs(address, source.string)]
        for address in lost:
            if added:
                span = written[new := added.pop(0)]
                yield self.found(CERTAIN, span, f"{quoted(address)} became {quoted(new)}")
            else:
                yield self.found(CERTAIN, None, f"{quoted(address)} is lost")
        for address in added:
            if "://" in address and address.partition("://")[2] not in source.string:
                yield self.found(LIKELY, written[address], f"{quoted(address)} is not in the source")


def _addresses(passage: Passage) -> dict[str, tuple[int, int]]:
    return {piece.text: piece.span for piece in passage.spans if piece.kind == LITERAL and _ADDRESS.match(piece.text)}


def _occurs(address: str, string: str) -> bool:
    if "/" in address:
        address = re.sub(r"(?<![^\0-\x7f])[\u2e80-\uffff][^/]*+$", "", address[:2000])
    at = string.find(address)
    after = string[at + len(address) :][:1]
    return at >= 0 and not (after.isascii() and after.isalnum() and address[-1] not in "/`")
