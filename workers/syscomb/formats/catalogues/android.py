"""Android's string resources: <string>, <string-array> and <plurals>."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Self

from lxml import etree

from syscomb.formats import xml_files as xml
from syscomb.formats.catalogues.plurals import NumberSample, cldr_forms, plan_form
from syscomb.formats.contract import NOTE_MARK, CatalogueFile, Unit
from syscomb.formats.xml_files import Element

_UNTRANSLATABLE = r"<xliff:g\b[^<>]*>[^<]*</xliff:g>"
_TAG = r"</?[A-Za-z][^<>]*>"
_TAG_NAME = r"</?([\w:.-]+)"
_HIDDEN = "\ufdd0"  # a noncharacter, for a < that is text
_LIMIT = re.compile(r"CHAR[ _]LIMIT\s*[=:]\s*(\d{1,9})")  # as Android's own resources have it
_REFERENCE = re.compile(r"\s*[@?][\w:./+*]+\s*")
_ESCAPED = {"\\": r"\\", "\n": r"\n", "\t": r"\t", "'": r"\'", '"': r"\""}


class AndroidFile(CatalogueFile[Element]):
    def _load(self, data: bytes) -> None:
        self._data, self._root = data, xml.parse_xml(data, self.path)
        if self._root.tag != "resources":
            raise self._refusal(f"has no Android resources, since its root is <{xml.local_name(self._root)}>")
        self._samples: dict[Element, NumberSample] = {}
        self._groups = {
            (each.tag, each.get("name")): each for each in self._root.iterchildren("string-array", "plurals")
        }

    def retarget(self, language: str) -> None:
        """What is not translatable belongs only in the default resources, and lint rejects it elsewhere."""
        for resource in self._root.findall("*[@translatable='false']"):
            for each in [*_comments(resource), resource]:
                xml.remove(each)
            self._groups.pop((resource.tag, resource.get("name")), None)
        for plurals in self._root.findall("plurals"):
            items = {item.get("quantity"): item for item in plurals.iterchildren("item")}
            if "other" not in items:
                continue
            one, other = items.get("one", items["other"]), items["other"]
            singular, plural, forms = _text(one), _text(other), cldr_forms(language)
            for category, numbers in forms.items():
                source, sample = plan_form(singular, plural, numbers, len(forms), [_UNTRANSLATABLE])
                item = xml.add_before(other, deepcopy(other if source == plural else one))
                item.set("quantity", category)
                self._samples[item] = sample
            for item in items.values():
                xml.remove(item)

    def _scan(self) -> Iterator[tuple[Unit, Element]]:
        for resource in filter(_has_text, self._root.iterchildren("*")):
            name = resource.get("name", "") + (f"@{product}" if (product := resource.get("product")) else "")
            note = "\n".join(each.text.strip() for each in _comments(resource) if NOTE_MARK not in each.text)
            items = [resource] if resource.tag in ("string", "item") else resource.findall("item")
            for number, item in enumerate(items):
                text, limit = _text(item), _LIMIT.search(note)
                locked = "false" in (resource.get("translatable"), item.get("translatable"))
                yield (
                    Unit(
                        name if item is resource else f"{name}[{item.get('quantity', number)}]",
                        text,
                        state="locked" if locked or _REFERENCE.fullmatch(item.text or "") else "open",
                        context=note,
                        sample=self._samples.get(item),
                        limit=int(limit[1]) + len("".join(re.findall(_TAG, text))) if limit else None,
                        protect=(_UNTRANSLATABLE,) if "<xliff:g" in text else (),
                        flagged=any(NOTE_MARK in each.text for each in _comments(item)),
                    ),
                    item,
                )

    def fits(self, unit_id: str, text: str) -> bool:
        place = self._found[unit_id][1]
        return not len(place) or xml.is_well_formed(
            place, _with_literal_tags_hidden(place, text), _element_names(place, text)
        )

    def _put(self, place: Element, text: str, fault: str) -> None:
        names = _element_names(place, text)
        text = _with_literal_tags_hidden(place, text) if len(place) else text
        if not len(place) and b"<![CDATA[" in etree.tostring(place, with_tail=False) and "]]>" not in text:
            place.text = etree.CDATA(xml.legal(_escape(text, set())))
        elif not xml.set_inline_text(place, _escape(text, names), names):
            xml.set_inline_text(place, _escape(text, set()), set())
            fault = f"{fault} The tags were not well-formed, and stand as text.".strip()
        for each in place.iter("*") if _HIDDEN in text else ():
            each.text, each.tail = (part and part.replace(_HIDDEN, "<") for part in (each.text, each.tail))
        _flag(place, fault)

    def _keep(self, place: Element, earlier: Self, theirs: Element, fault: str) -> Element:
        kept = xml.replace(place, theirs)
        kept.tag = place.tag
        for name in ("name", "quantity", "product", "type"):
            if name not in place.attrib:
                kept.attrib.pop(name, None)
        kept.attrib.update(place.attrib)
        _copy_comments(theirs, kept)
        if kept.getparent() is not self._root and theirs.getparent() is not earlier._root:
            _copy_comments(theirs.getparent(), kept.getparent())
        if fault:
            _flag(kept, fault)
        return kept

    def keep_header(self, earlier: Self) -> None:
        """Its attributes, such as tools:locale, and its resources that are no text."""
        self._root.attrib.update(earlier._root.attrib)
        own = {(each.tag, each.get("name")): each for each in self._root.iterchildren("*")}
        for theirs in earlier._root.iterchildren("*"):
            if theirs.get("name") and not _has_text(theirs):
                mine = own.get((theirs.tag, theirs.get("name")))
                xml.add_copy(self._root, theirs) if mine is None else xml.replace(mine, theirs)

    def _adopt(self, other: Self, place: Element) -> None:
        if place.getparent() is other._root:
            _copy_comments(place, xml.add_copy(self._root, place))
            return
        theirs = place.getparent()
        if (key := (theirs.tag, theirs.get("name"))) not in self._groups:
            self._groups[key] = xml.add_copy(self._root, theirs.makeelement(theirs.tag, theirs.attrib))
        xml.add_copy(self._groups[key], place)

    def dump(self) -> bytes:
        return xml.dump_xml(self._root, self._data)


def _has_text(resource: Element) -> bool:
    return (resource.get("type") if resource.tag == "item" else resource.tag) in ("string", "string-array", "plurals")


def _element_names(place: Element, text: str) -> set[str]:
    """Of the text's tags, those that are elements. Others the source has only as escaped text."""
    literal = set(re.findall(_TAG_NAME, "".join(place.itertext())))
    real = {f"{each.prefix}:" * bool(each.prefix) + xml.local_name(each) for each in place.iterdescendants("*")}
    return set(re.findall(_TAG_NAME, text)) - (literal - real)


def _with_literal_tags_hidden(place: Element, text: str) -> str:
    """Where the source has a tag both as an element and as text, their order tells which is which."""
    marked = deepcopy(place)
    for each in marked.iter("*"):
        each.text, each.tail = (part and part.replace("<", _HIDDEN) for part in (each.text, each.tail))
    openings: dict[str, list[str]] = {}
    for tag in re.finditer(rf"([<{_HIDDEN}])(/?[\w:.-]+)", xml.inline_text(marked)):
        openings.setdefault(tag[2], []).append(tag[1])
    following = {name: iter(own) for name, own in openings.items()}
    hidden = re.sub(r"<(/?[\w:.-]+)", lambda tag: next(following.get(tag[1], iter(())), "<") + tag[1], text)
    if xml.is_well_formed(place, hidden, _element_names(place, hidden)):
        return hidden
    # They changed places: an opening tag that nothing closes is the text.
    return re.sub(r"<(?=([\w:.-]+)>(?:(?!</\1>).)*?(?:<\1>|\Z))", _HIDDEN, text) if _HIDDEN in hidden else text


def _flag(element: Element, fault: str) -> None:
    for comment in _comments(element):
        if NOTE_MARK in comment.text:
            xml.remove(comment)
    if fault:
        xml.add_before(element, etree.Comment(re.sub("-(?=-)", "- ", xml.legal(f" {NOTE_MARK}{fault} "))))


def _copy_comments(original: Element, element: Element) -> None:
    own = {comment.text for comment in _comments(element)}
    for comment in _comments(original):
        if comment.text not in own:
            xml.add_before(element, deepcopy(comment))


def _comments(element: Element) -> list[Element]:
    """Those directly above it."""
    found = []
    while (element := element.getprevious()) is not None and element.tag is etree.Comment:
        found.append(element)
    return found[::-1]


def _text(element: Element) -> str:
    """As an app gets it: outside double quotes, space collapses, and a backslash escapes."""
    quoted = False

    def read(match: re.Match[str]) -> str:
        nonlocal quoted
        if match["tag"]:
            return match[0].replace('\\"', '"').replace("\\'", "'")
        if match[0] == '"':
            quoted = not quoted
            return ""
        if match["code"]:
            return chr(int(match["code"], 16))
        if match["escaped"]:
            return {"n": "\n", "t": "\t"}.get(match["escaped"], match["escaped"])
        return match[0] if quoted else " "

    pattern = rf'(?P<tag>{_TAG})|\\u(?P<code>[0-9a-fA-F]{{4}})|\\(?P<escaped>.)|"|[ \t\n]+'
    text = re.sub(pattern, read, xml.inline_text(element).strip(" \t\n"))
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins escaped pairs


def _escape(text: str, elements: set[str]) -> str:
    def write(match: re.Match[str]) -> str:
        if match["name"] in elements:
            return match[0]
        return r"\u0020" if match[0] == " " else "".join(_ESCAPED.get(each, each) for each in match[0])

    escaped = re.sub(r"""</?(?P<name>[\w:.-]+)[^<>]*>|[\\\n\t'"]|\A | \Z|(?<= ) """, write, text)
    return "\\" * escaped.startswith(("@", "?")) + escaped
