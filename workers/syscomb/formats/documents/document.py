"""What the formats of documents share. Each only finds its blocks, and writes a block's text and codes."""

import re
from abc import abstractmethod
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

from syscomb.core.limits import MAX_BLOCK_CHARACTERS
from syscomb.formats.contract import CatalogueFile, Unit
from syscomb.formats.documents.blocks import (
    SLOT,
    Block,
    Code,
    digest,
    has_same_tags,
    plain,
    whole_block,
    with_known_tags,
)
from syscomb.formats.documents.pairing import Pairing, pair_blocks
from syscomb.formats.documents.records import Record, content_digest, read_records
from syscomb.formats.documents.rereading import found_again, records_of, says
from syscomb.formats.documents.splicing import Spliced, splice
from syscomb.formats.xml_files import legal

_BROKEN = "the source stands in for a translation that would change the document's structure"


class Kept(NamedTuple):
    file: "DocumentFile"
    block: Block


class DocumentFile(CatalogueFile[Block]):
    """A block's id comes from its content. A translation's blocks get their source's ids from `align`."""

    icu_quoting = False
    is_document = True
    portable = True  # whether a target's markup is still valid among the source's

    def _load(self, data: bytes) -> None:
        self.text = self._decode(data)
        self.blocks = self._read(self.text)
        self._data, self._texts, self._kept = data, dict[Block, str](), dict[Block, Kept]()
        self._earlier: DocumentFile | None = None
        self.pairing = Pairing({}, {}, set(), set())
        self._copies: set[Block] = set()
        seen = Counter[str]()
        for block in self.blocks:
            if block.has_words and len(block.text) > MAX_BLOCK_CHARACTERS:
                raise self._refusal(f"has a paragraph of over {MAX_BLOCK_CHARACTERS:,} characters; split it")
            words = re.findall(r"\w+", plain(block.text)[:80].lower())[:4] if block.has_words else [block.kind]
            seen[name := f"{'-'.join(words)[:30]}~{content_digest(block)}"] += 1
            block.id = name + f"#{seen[name]}" * (seen[name] > 1)

    @abstractmethod
    def _decode(self, data: bytes) -> str: ...

    @abstractmethod
    def _encode(self, text: str) -> bytes: ...

    @abstractmethod
    def _parse(self, text: str) -> list[Block]: ...

    @abstractmethod
    def _render(self, block: Block, text: str, codes: Mapping[int, Code]) -> str:
        """What takes the block's place, with the text escaped."""

    def _finished(self, block: Block, written: str, kept: Block | None) -> str:
        """The last word on what a block is written as."""
        return written

    def nests_alike(self, own: str, theirs: str) -> bool:
        """Whether one piece of markup between two blocks can take the place of another."""
        return True

    def added_first(self, target: "DocumentFile", block: Block) -> str:
        """A block that only the target has, to go before the first one."""
        return target.text[slice(*block.outer)]

    def added_after(self, host: Block, target: "DocumentFile", before: Block, block: Block) -> str:
        """The same, to follow the host. In the target it follows `before`."""
        return self.added_first(target, block)

    def _carried(self, theirs: Code, own: Code | None) -> Code:
        """The code to write for one in a translation that stays."""
        return theirs

    def _read(self, text: str) -> list[Block]:
        size = len(text)
        return [whole_block("start", 0, 0, "\1"), *self._parse(text), whole_block("end", size, size, "\2")]

    @cached_property
    def gap_digests(self) -> list[str]:
        """Of what stands before each block."""
        return ["", *(digest(self.text[before.end : block.start])[:6] for before, block in pairwise(self.blocks))]

    def _scan(self) -> Iterator[tuple[Unit, Block]]:
        for top in self.blocks:
            for block in top.family():
                for key, child in block.children().items():
                    child.id = f"{block.id}/{key}"
                if block.has_words:
                    yield Unit(block.id, "" if block in self._copies else block.text), block

    def align(self, source: Self, records: Sequence[str] = ()) -> None:
        self.pairing = pair_blocks(source.blocks, source.gap_digests, self.blocks, read_records(records))
        for block in self.pairing.added:
            block.id = f"added:{block.id}"
        partners = self.pairing.partners
        self.origins = {own.id: theirs.id for own, theirs in partners.items() if own.has_words and theirs.has_words}
        if not records:  # in a copy that is half translated, the rest is nobody's text
            same = [theirs for own, theirs in partners.items() if own.content() == theirs.content()]
            self._copies = {block for block in same if len(plain(block.text).split()) > 3}
        self.__dict__.pop("_found", None)

    def line(self, unit_id: str) -> int | None:
        return None if self.binary else bisect_right(self._line_starts, self._found[unit_id][1].start)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def texts(self) -> dict[str, str]:
        return {key: block.text for key, (_, block) in self._found.items()}

    def fits(self, unit_id: str, text: str) -> bool:
        return has_same_tags(self._found[unit_id][1].text, text)

    def _put(self, place: Block, text: str, fault: str) -> None:
        """A document has no place for a flag that its readers would not see."""
        self._kept.pop(place, None)
        self._texts.pop(place, None)
        if text != place.text:
            self._texts[place] = legal(with_known_tags(place.text, text))

    def _keep(self, place: Block, earlier: Self, theirs: Block, fault: str) -> Block:
        self._kept[place] = Kept(earlier, theirs)
        return place

    def _adopt(self, other: Self, place: Block) -> None:
        """The first engine's file gives the structure."""

    def keep_extra(self, earlier: Self, ids: Iterable[str]) -> None:
        """With the blocks that people added come their edits to code, and to the markup between blocks."""
        self._earlier = earlier
        for own, theirs in earlier.pairing.partners.items():
            if not own.has_words and own.id == theirs.id:
                self._kept[own] = Kept(earlier, theirs)

    def _write(self, block: Block, in_own_place: bool = False) -> str:
        """`in_own_place` tells that a kept block has the same markup before it as in the target."""
        file, theirs = self._kept.get(block) or (self, block)
        inner = {key: self._write(child) for key, child in block.children().items()}
        codes = self._carried_codes(block, file, theirs) if file is not self else block.codes
        filled, raws = {}, {}
        for key, child in theirs.children().items():
            raws[child] = file.text[child.start : child.end]
            filled[child] = inner.get(key, raws[child])
        is_same = block not in self._texts and codes == theirs.codes and filled == raws
        is_alike = in_own_place or (block.kind, block.context) == (theirs.kind, theirs.context)
        if is_same and (file is self or (self.portable and is_alike)):
            written = file.text[theirs.start : theirs.end]
        else:
            filled |= {child: inner[key] for key, child in block.children().items()}
            codes = {number: _filled(code, filled) for number, code in codes.items()}
            written = self._render(block, self._texts.get(block, theirs.text), codes)
        return self._finished(block, written, theirs if file is not self else None)

    def _carried_codes(self, block: Block, file: "DocumentFile", theirs: Block) -> dict[int, Code]:
        """Where only a link's target or some inline code changed in the source, the translation follows."""
        record = file.pairing.records.get(theirs)
        stale = {name[3:] for name in record.codes.split(",")} if record else set()
        stale -= {code.key for code in block.codes.values()}
        codes = {}
        for number, code in theirs.codes.items():
            own = block.codes.get(number)
            own = own if own and (own.close is None) == (code.close is None) else None
            codes[number] = own if own and code.key in stale else self._carried(code, own)
        return codes

    def dump(self) -> bytes:
        """The result is parsed again. A translation that is not found there as it was put gives way to the source."""
        while True:
            spliced = splice(self, self._earlier, self._write)
            blocks = self._read(spliced.text)
            found = found_again(spliced.spans, blocks)
            broken = [] if self.verbatim else list(self._broken(found))
            for block in broken:
                del self._texts[block]
                self.untranslated.add(block.id)
                self.notes[block.id] = _BROKEN
            if not broken:
                break
        self._dumped = blocks, found
        self.drops_edits = self._drops_edits(spliced)
        return self._encode(spliced.text)

    def block_records(self, written: Self) -> list[str]:
        if written.pairing.partners:  # the existing target, which stays as it is
            self.keep_extra(written, ())
        blocks, found = (written.blocks, written.pairing.partners) if written.pairing.partners else self._dumped
        return [record.line() for record in records_of(self, blocks, found, self._is_persons)]

    def _broken(self, found: Mapping[Block, Block]) -> Iterator[Block]:
        for top in self.blocks:
            written = Counter(says(each.text, each.codes) for each in found[top].family()) if top in found else {}
            for block in top.family():
                if block in self._texts and says(self._texts[block], block.codes) not in written:
                    yield block

    def _is_persons(self, block: Block) -> bool:
        """Of a block of the source, whether what is written for it is a person's."""
        return block in self._kept and self._kept[block].file._is_edited(self._kept[block].block)

    def _is_edited(self, block: Block) -> bool:
        record: Record | None = self.pairing.records.get(block)
        return not record or bool(record.by_person) or record.text != content_digest(block)

    def _drops_edits(self, spliced: Spliced) -> bool | None:
        """The lock saves people's words, but not their markup."""
        if not (earlier := self._earlier):
            return None
        left = set(earlier.blocks) - {kept.block for kept in self._kept.values()} - earlier.pairing.added
        if any(each.codes and earlier._is_edited(each) for each in left):
            return True
        return spliced.drops_layout if self.portable else None


def _filled(code: Code, texts: Mapping[Block, str]) -> Code:
    following = iter(code.children)
    return code._replace(open=re.sub(SLOT, lambda _: texts[next(following)], code.open)) if code.children else code
