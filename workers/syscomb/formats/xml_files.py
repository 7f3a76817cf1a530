"""What the XML formats share: safe reading, faithful writing, and inline elements as tags in plain text."""

import codecs
import re
from collections.abc import Collection
from copy import deepcopy
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from syscomb.core.errors import SyscombError

Element = Any  # lxml's

_DECLARED_NAMESPACE = re.compile(r' xmlns(?::[\w.-]+)?="[^"]*"')
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TAG = r"""</?(?P<name>[\w:.-]++)(?:\s++[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*+\s*+/?>"""


def safe_parser() -> Any:
    return etree.XMLParser(resolve_entities=False, no_network=True, strip_cdata=False)


def parse_xml(data: bytes, path: Path) -> Element:
    try:
        root = etree.fromstring(data, safe_parser())
    except etree.XMLSyntaxError as error:
        if b"<!ENTITY" not in data:
            raise SyscombError(f"{path}: is not well-formed XML ({error.msg}); mend it") from None
    else:
        declared = root.getroottree().docinfo.internalDTD
        if (declared is None or not declared.entities()) and next(root.iter(etree.Entity), None) is None:
            return root
    raise SyscombError(f"{path}: has XML entities of its own, which are not read; write their text out")


def dump_xml(root: Element, original: bytes) -> bytes:
    """In UTF-8, with the original's declaration, byte-order mark and line ends."""
    mark = codecs.BOM_UTF8 * original.startswith(codecs.BOM_UTF8)
    declared = re.match(rb"""<\?xml[^>]*?(?i:utf-8|version=["']1.0["']\s*\?)[^>]*>""", original[len(mark) :])
    head = [declared[0]] if declared else [b'<?xml version="1.0" encoding="UTF-8"?>'] * (b"?" in original[:8])
    head += [doctype.encode()] if (doctype := root.getroottree().docinfo.doctype) else []
    nodes = [*reversed(list(root.itersiblings(preceding=True))), root, *root.itersiblings()]
    data = b"\n".join([*head, *(etree.tostring(node, encoding="utf-8") for node in nodes), b""])
    return mark + (data.replace(b"\n", b"\r\n") if b"\r\n" in original else data)


def local_name(element: Element) -> str:
    """Empty for a comment or an instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def legal(text: str) -> str:
    return _NOT_IN_XML.sub("", text)


def inline_text(element: Element, whole: Collection[str] = ()) -> str:
    """The content as engines get it: text unescaped, elements as tags, and those named in `whole` as they stand."""
    parts = [element.text or ""]
    for child in element:
        if local_name(child):
            markup = _DECLARED_NAMESPACE.sub("", etree.tostring(child, encoding="unicode", with_tail=False))
            if local_name(child) not in whole and not markup.endswith("/>"):
                markup = markup[: markup.index(">") + 1] + inline_text(child, whole) + markup[markup.rindex("<") :]
            parts.append(markup)
        parts.append(child.tail or "")
    return "".join(parts)


def set_inline_text(element: Element, text: str, names: Collection[str], whole: Collection[str] = ()) -> bool:
    """The reverse of `inline_text`, for tags with these names. If they are not well-formed, they are left out."""
    text, pieces, done = legal(text), [], 0  # text and markup in turn
    for tag in re.finditer(_TAG, text):
        if tag["name"] in names and tag.start() >= done:
            closing = text.find(f"</{tag['name']}>", tag.end())
            has_code = tag["name"] in whole and closing >= 0 and "/" not in (tag[0][1], tag[0][-2])
            end = closing + len(tag["name"]) + 3 if has_code else tag.end()
            pieces += [text[done : tag.start()], text[tag.start() : end]]
            done = end
    pieces.append(text[done:])
    del element[:]
    element.text = "".join(pieces[::2])
    if len(pieces) == 1:
        return True
    spaces = "".join(
        f" xmlns{':' + prefix if prefix else ''}={quoteattr(uri)}" for prefix, uri in element.nsmap.items()
    )
    markup = "".join(piece if index % 2 else escape(piece) for index, piece in enumerate(pieces))
    try:
        parsed = etree.fromstring(f"<text{spaces}>{markup}</text>", safe_parser())
    except etree.XMLSyntaxError:
        return False
    element.text = parsed.text
    element.extend(parsed)
    return True


def is_well_formed(element: Element, text: str, names: Collection[str], whole: Collection[str] = ()) -> bool:
    """Whether `set_inline_text` would take the text's tags."""
    return set_inline_text(etree.Element("text", nsmap=element.nsmap), text, names, whole)


def add_after(sibling: Element, new: Element) -> Element:
    """On a line of its own, if the sibling is."""
    new.tail, sibling.tail = sibling.tail, _indent(sibling)
    sibling.addnext(new)
    return new


def add_before(sibling: Element, new: Element) -> Element:
    new.tail = _indent(sibling)
    sibling.addprevious(new)
    return new


def add_copy(parent: Element, original: Element) -> Element:
    copy = deepcopy(original)
    if (last := next(parent.iterchildren(reversed=True), None)) is not None:
        return add_after(last, copy)
    parent.append(copy)
    return copy


def replace(element: Element, original: Element) -> Element:
    """With a copy of the original."""
    copy = deepcopy(original)
    copy.tail = element.tail
    element.getparent().replace(element, copy)
    return copy


def remove(element: Element) -> None:
    """With its line."""
    if (before := element.getprevious()) is not None:
        before.tail = element.tail
    else:
        element.getparent().text = element.tail
    element.getparent().remove(element)


def _indent(element: Element) -> str:
    before = element.getprevious()
    space = (element.getparent().text if before is None else before.tail) or ""
    return space[max(space.rfind("\n"), 0) :] if space.isspace() else ""
