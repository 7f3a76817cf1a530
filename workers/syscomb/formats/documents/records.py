"""What the lock remembers of each block of a translated document, to know it again after either file is edited."""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from heapq import nsmallest
from struct import pack, unpack
from typing import NamedTuple, Self
from zlib import crc32

from syscomb.core.errors import SyscombError
from syscomb.formats.documents.blocks import Block, digest, plain

_GRAM = 4  # characters
_SAMPLED = 15  # n-grams in a sketch


class Record(NamedTuple):
    """The last five fields are of the source's block, and empty for a block that only the target has."""

    kind: str
    text: str  # a digest of the target's block
    sketch: str
    by_person: str  # "person", or empty
    id: str = ""
    source_kind: str = ""
    source_sketch: str = ""
    gap: str = ""  # a digest of what stands between it and the block before
    codes: str = ""  # their names, joined by commas

    def line(self) -> str:
        return " ".join(field or "-" for field in self)

    @classmethod
    def parse(cls, line: str) -> Self:
        record = cls(*(field * (field != "-") for field in line.split(" ")))
        sampled(record.sketch), sampled(record.source_sketch)
        return record


def read_records(lines: Iterable[str]) -> list[Record]:
    """A merge in git or an interrupted run may have left two for a block. The target shows which holds."""
    try:
        return list(map(Record.parse, lines))
    except (TypeError, ValueError):
        raise SyscombError("the lock has a damaged line for a block of a document; delete that line") from None


def content_digest(block: Block) -> str:
    """Of a block without words, space counts too: it may be code."""
    return digest(" ".join(block.content().split()) if block.has_words else block.content())


def _grams(block: Block) -> set[int]:
    text = " ".join((plain(block.text) if block.has_words else block.content()).casefold().split())
    text = f" {text} ".ljust(_GRAM)
    return {crc32(text[at : at + _GRAM].encode(errors="replace")) for at in range(len(text) - _GRAM + 1)}


def grams(block: Block) -> frozenset[int]:
    """Hashes of its character n-grams, of 16 bits each."""
    return frozenset(each & 0xFFFF for each in _grams(block))


def sketch(block: Block) -> str:
    """A sample of `grams` (MinHash). The share of it that another text has tells how much of the block is left."""
    sample = [each & 0xFFFF for each in nsmallest(_SAMPLED, _grams(block))]
    return b64encode(pack(f">{len(sample)}H", *sample)).decode()


def sampled(sketch: str) -> frozenset[int]:
    data = b64decode(sketch, validate=True)
    return frozenset(unpack(f">{len(data) // 2}H", data[: len(data) // 2 * 2]))
