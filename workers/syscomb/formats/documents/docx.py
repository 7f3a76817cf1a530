"""Word's documents. The XML of the body, headers, footers and notes is edited in place, and all other parts stay."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping

from syscomb.core.limits import MAX_CATALOGUE_BYTES, MAX_DOCUMENT_BYTES
from syscomb.formats.documents.blocks import Block, Code, plain
from syscomb.formats.documents.document import DocumentFile
from syscomb.formats.documents.docx_runs import paragraph_block, parse_nodes, render_runs
from syscomb.formats.xml_files import parse_xml

_BETWEEN_PARTS = "\f"  # which XML cannot hold
_TEXT_PART = re.compile(r"\.(document\.main|template\.main|macroEnabled\.main|header|footer|footnotes|endnotes)\+xml$")
# What means something only among the parts of its own file.
_REFERS = re.compile(r"<(?!/?w:)|\s(?!w:|xml:)\w+:\w+=|<w:(?:\w+Reference|bookmark|comment)")
_MAX_XML_BYTES = 4 * MAX_DOCUMENT_BYTES


class DocxFile(DocumentFile):
    """Its text is that of the parts, one after the other."""

    binary = True
    portable = False  # Word numbers links, pictures and notes anew when it saves

    def _decode(self, data: bytes) -> str:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
            if sum(member.file_size for member in self._archive.infolist()) > MAX_CATALOGUE_BYTES:
                raise self._refusal(f"is over the limit of {MAX_CATALOGUE_BYTES >> 20} MiB, unpacked; split it")
            self._parts = {member.filename: self._archive.read(member) for member in self._archive.infolist()}
            types = parse_xml(self._parts["[Content_Types].xml"], self.path)
        except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError):
            raise self._refusal("is damaged, encrypted or an old .doc; save it as .docx with no password") from None
        listed = {each.get("PartName", "")[1:]: _TEXT_PART.search(each.get("ContentType", "")) for each in types}
        self._kinds = {name: kind[1] for name, kind in sorted(listed.items()) if kind and name in self._parts}
        if sum(len(self._parts[name]) for name in self._kinds) > _MAX_XML_BYTES:
            raise self._refusal(f"has over {_MAX_XML_BYTES >> 20} MiB of text and markup; split it")
        # Parsing also refuses what nests more than 256 deep.
        roots = [parse_xml(self._parts[name], self.path) for name in self._kinds]
        if not roots or any(
            root.prefix != "w" or root.getroottree().docinfo.encoding.upper() != "UTF-8" for root in roots
        ):
            raise self._refusal("is not a document as Word writes them; open it, and save it as .docx")
        return _BETWEEN_PARTS.join(self._parts[name].decode() for name in self._kinds)

    def _encode(self, text: str) -> bytes:
        parts = self._parts | dict(zip(self._kinds, map(str.encode, text.split(_BETWEEN_PARTS)), strict=True))
        written = io.BytesIO()
        with zipfile.ZipFile(written, "w") as archive:
            for member in self._archive.infolist():
                info = zipfile.ZipInfo(member.filename, member.date_time)
                archive.writestr(info, parts[member.filename], member.compress_type)
        return written.getvalue()

    def _parse(self, text: str) -> list[Block]:
        blocks, start = [], 0
        for kind, part in zip(self._kinds.values(), text.split(_BETWEEN_PARTS), strict=True):
            for paragraph in parse_nodes(text, start, start + len(part)).paragraphs():
                if (block := paragraph_block(text, paragraph)) and (plain(block.text).strip() or block.children()):
                    block.part = "" if kind.endswith("main") else kind
                    block.kind = block.part or block.kind
                    blocks.append(block)
            start += len(part) + 1
        return blocks

    def _render(self, block: Block, text: str, codes: Mapping[int, Code]) -> str:
        return render_runs(block, text, codes, self.wanted.target)

    def _carried(self, theirs: Code, own: Code | None) -> Code:
        if theirs.kind == "run":
            return theirs
        if own and own.kind == theirs.kind:
            return own
        return Code("", theirs.close and "", "mark", style=theirs.style) if _REFERS.search(theirs.open) else theirs

    def added_first(self, target: DocumentFile, block: Block) -> str:
        codes = {number: self._carried(code, None) for number, code in block.codes.items()}
        properties = re.search(r"<w:pPr>.*</w:pPr>", target.text[block.outer[0] : block.start], re.DOTALL)
        kept = properties[0] if properties and not _REFERS.search(properties[0]) else ""
        return f"<w:p>{kept}{self._render(block, block.text, codes)}</w:p>"
