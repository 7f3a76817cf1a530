"""Reads a document's text so that it can be written back byte for byte."""

from pathlib import Path

from syscomb.core.errors import SyscombError
from syscomb.core.files import Layout, decode_text
from syscomb.core.limits import MAX_DOCUMENT_BYTES


def decode_document(data: bytes, path: Path, encoding: str = "utf-8") -> tuple[str, Layout]:
    """Line ends become line feeds, unless the file mixes them."""
    if len(data) > MAX_DOCUMENT_BYTES:
        raise SyscombError(f"{path}: is over the limit of {MAX_DOCUMENT_BYTES >> 20} MiB for a document; split it")
    text, layout = decode_text(data, path, encoding)
    if "\0" in text:
        raise SyscombError(f"{path}: has NUL bytes, so it is damaged or no text; save it again as UTF-8")
    if b"\r" in data.rstrip() and b"\n" not in data:  # the formats' own parsers would see a single line
        raise SyscombError(f"{path}: ends its lines with CR alone; save it with LF or CRLF")
    if layout.encode(text, encoding) == data:
        return text, layout
    return data.decode(encoding).removeprefix("\ufeff"), layout._replace(line_end="\n")
