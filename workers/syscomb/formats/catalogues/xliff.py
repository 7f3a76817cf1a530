"""XLIFF 1.2 and 2.0. A unit is a <trans-unit> of the first, and a <segment> of the second."""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Self

from syscomb.formats import xml_files as xml
from syscomb.formats.catalogues.apostrophes import Apostrophes, by_arguments
from syscomb.formats.contract import NOTE_MARK, CatalogueFile, Languages, Unit, language_or_none
from syscomb.formats.xml_files import Element

_NATIVE_CODE = ("ph", "bpt", "ept", "it")  # their content is not text
_INLINE = {*_NATIVE_CODE, "g", "x", "bx", "ex", "mrk", "pc", "sc", "ec", "sm", "em", "cp"}
_UNTRANSLATABLE = r'<mrk\b[^<>]*(?:mtype="protected"|translate="no")[^<>]*>[^<]*</mrk>'
_SIZE = "{urn:oasis:names:tc:xliff:sizerestriction:2.0}sizeRestriction"
_OUR_STATE = "syscomb:needs-review"  # 2.0 has no such state, and leaves sub-states to tools


class XliffFile(CatalogueFile[Element]):
    def _load(self, data: bytes) -> None:
        self._data, self._root = data, xml.parse_xml(data, self.path)
        if xml.local_name(self._root) != "xliff":
            raise self._refusal(f"is not XLIFF, since its root is <{xml.local_name(self._root)}>; check the file")
        self._space = self._root.tag.removesuffix("xliff")
        self._is_2 = self._root.get("version", "").startswith("2")
        self._files = self._root.findall(self._space + "file")
        self._language_names = ("srcLang", "trgLang") if self._is_2 else ("source-language", "target-language")
        self._language_holders = [self._root] if self._is_2 else self._files

    def declared(self) -> Languages:
        first = self._language_holders[0] if self._language_holders else {}
        return Languages(language_or_none(first.get(self._language_names[0])), next(iter(self.text_languages()), None))

    def text_languages(self) -> list[str]:
        holders = [each for each in self._language_holders if not self._is_template(each)]
        return [tag for each in holders if (tag := language_or_none(each.get(self._language_names[1])))]

    def _is_template(self, holder: Element) -> bool:
        """Xcode and Symfony export the source's language as its own target."""
        source, target = (language_or_none(holder.get(name)) for name in self._language_names)
        return source is not None and source == target != self.wanted.target

    def retarget(self, language: str) -> None:
        for holder in self._language_holders:
            if self._is_template(holder) and language_or_none(holder.get(self._language_names[1])) != language:
                self._empty(holder)
            holder.set(self._language_names[1], holder.get(self._language_names[1]) or language)

    def _empty(self, holder: Element) -> None:
        """Of its targets, and of what is said of them."""
        del holder.attrib[self._language_names[1]]
        for part in list(holder.iter(self._space + ("segment" if self._is_2 else "trans-unit"))):
            if (target := part.find(self._space + "target")) is not None and _inherited(part, "translate") != "no":
                xml.remove(target)
            for name in ("state", "subState", "approved"):
                part.attrib.pop(name, None)

    def _scan(self) -> Iterator[tuple[Unit, Element]]:
        for file in self._files:
            prefix = f"{self._file_name(file)}|" * (len(self._files) > 1)
            for unit in file.iter(self._space + ("unit" if self._is_2 else "trans-unit")):
                parts = unit.findall(self._space + "segment") if self._is_2 else [unit]
                for number, part in enumerate(parts, 1):
                    key = prefix + unit.get("id", "") + f"[{part.get('id', number)}]" * (len(parts) > 1)
                    yield self._read(key, unit, part), part

    def _read(self, key: str, unit: Element, part: Element) -> Unit:
        if (source := self._source(part)) is None:
            raise self._refusal(f"line {part.sourceline}: a unit has no <source>; add one")
        target = part.find(self._space + "target")
        text = "" if _is_blank(target, source) else xml.inline_text(target, _NATIVE_CODE)
        original = xml.inline_text(source, _NATIVE_CODE)
        state = (part if self._is_2 or target is None else target).get("state")
        is_open = not text or state in ("new", "needs-translation", "initial")
        locked = _inherited(unit, "translate") == "no" or unit.get("approved") == "yes"
        return Unit(
            key,
            text,
            original,
            "locked" if locked or state in ("final", "signed-off") else "open" if is_open else "translated",
            context=" ".join(
                each.text or ""
                for each in unit.iter(self._space + "context")
                if each.get("context-type") not in ("sourcefile", "linenumber")
            ),
            note="\n".join(
                note.text for note in unit.iter(self._space + "note") if note.text and NOTE_MARK not in note.text
            ),
            limit=_limit(unit, original, source),
            protect=(_UNTRANSLATABLE,) if re.search(_UNTRANSLATABLE, original) else (),
            apostrophes=self._apostrophes(unit, original),
            flagged=(state or "").startswith("needs-") or part.get("subState") == _OUR_STATE,
        )

    def _apostrophes(self, unit: Element, original: str) -> Apostrophes:
        """Java reads a string of a bundle as a message only if it has arguments."""
        is_java = (_inherited(unit, "datatype") or "").startswith("java")
        is_java |= (_inherited(unit, "original") or "").endswith(".properties")
        if is_java and re.search(r"\{\d", original):
            return "doubled"
        return by_arguments(original)

    def fits(self, unit_id: str, text: str) -> bool:
        source = self._source(self._found[unit_id][1])
        return xml.is_well_formed(source, text, _code_names(source), _NATIVE_CODE)

    def _put(self, place: Element, text: str, fault: str) -> None:
        source, target = self._source(place), place.find(self._space + "target")
        if target is None:
            target = xml.add_after(source, source.makeelement(self._space + "target"))
        if not xml.set_inline_text(target, text, _code_names(source), _NATIVE_CODE):
            fault = f"{fault} The inline codes were not well-formed, and are left out.".strip()
        self._flag(place, target, fault)

    def _keep(self, place: Element, earlier: Self, theirs: Element, fault: str) -> Element:
        self._check_version(earlier)
        target, original = place.find(self._space + "target"), theirs.find(self._space + "target")
        if original is None:
            return place
        target = (
            xml.add_after(self._source(place), deepcopy(original)) if target is None else xml.replace(target, original)
        )
        for name in ("state", "subState", "approved"):
            place.attrib.pop(name, None) if theirs.get(name) is None else place.set(name, theirs.get(name))
        if self._is_2:
            for note in _lacking(theirs.getparent().iter(self._space + "note"), place.getparent()):
                xml.add_copy(self._notes_2(place.getparent()), note)
        else:
            for note in _lacking(theirs.iterchildren(self._space + "note", self._space + "alt-trans"), place):
                is_ours = (note.text or "").startswith(NOTE_MARK)
                xml.add_after(target, deepcopy(note)) if is_ours else xml.add_copy(place, note)
        if fault:
            place.attrib.pop("approved", None)
            self._flag(place, target, fault)
        return place

    def _flag(self, place: Element, target: Element, fault: str) -> None:
        if self._is_2:
            self._flag_2(place, fault)
        else:
            target.set("state", "needs-review-translation" if fault else "translated")
            self._note(place, NOTE_MARK, fault, target)

    def _flag_2(self, segment: Element, fault: str) -> None:
        segment.set("state", "initial" if fault else "translated")
        segment.attrib.pop("subState", None)  # it belongs to the state that was
        unit = segment.getparent()
        notes, parts = unit.find(self._space + "notes"), unit.findall(self._space + "segment")
        if fault:
            segment.set("subState", _OUR_STATE)
            notes = self._notes_2(unit)
        if notes is not None:
            self._note(notes, NOTE_MARK + f"segment {parts.index(segment) + 1}: " * (len(parts) > 1), fault)
            if not len(notes):
                xml.remove(notes)

    def _notes_2(self, unit: Element) -> Element:
        """They stand after the modules' elements, and before the core's."""
        if (notes := unit.find(self._space + "notes")) is not None:
            return notes
        return xml.add_before(next(unit.iterchildren(self._space + "*")), unit.makeelement(self._space + "notes"))

    def _check_version(self, other: Self) -> None:
        if other._space != self._space or not self._files:
            raise self._refusal(f"is in another version of XLIFF than {other.path}; convert one of them")

    def _note(self, parent: Element, mark: str, fault: str, after: Element = None) -> None:
        for note in parent.findall(self._space + "note"):
            if (note.text or "").startswith(mark):
                xml.remove(note)
        if fault:
            note = parent.makeelement(self._space + "note")
            note.text = xml.legal(mark + fault)
            xml.add_copy(parent, note) if after is None else xml.add_after(after, note)

    def _adopt(self, other: Self, place: Element) -> None:
        unit = place.getparent() if other._is_2 else place
        self._check_version(other)
        if unit is place or unit.find(self._space + "segment") is place:
            name = other._file_name(next(unit.iterancestors(self._space + "file")))
            file = next((each for each in self._files if self._file_name(each) == name), self._files[0])
            xml.add_copy(next(file.iterchildren(self._space + "body"), file), unit)

    def dump(self) -> bytes:
        return xml.dump_xml(self._root, self._data)

    def _source(self, part: Element) -> Element:
        """Where 1.2 has the source in segments too, the target follows that."""
        return next(part.iterchildren(self._space + "seg-source"), part.find(self._space + "source"))

    def _file_name(self, file: Element) -> str:
        return file.get("id" if self._is_2 else "original", "")


def _code_names(source: Element) -> set[str]:
    """A tag that the source has as escaped text is text in the target too."""
    literal = set(re.findall(r"</?(\w+)", "".join(source.itertext())))
    return _INLINE - (literal - {xml.local_name(each) for each in source.iterdescendants()})


def _is_blank(target: Element, source: Element) -> bool:
    """Tools lay a target out with the source's empty segments and codes before anyone has translated it."""

    def has_text(element: Element) -> bool:
        codes = {*element.iter(*(f"{{*}}{name}" for name in _NATIVE_CODE))}
        texts = [each.text for each in element.iter("*") if each not in codes]
        return any(text and text.strip() for text in [*texts, *(each.tail for each in element.iterdescendants())])

    if target is None:
        return True
    return not has_text(target) and (has_text(source) or all(xml.local_name(each) == "mrk" for each in target))


def _lacking(notes: Iterable[Element], unit: Element) -> list[Element]:
    """Those of the notes that the unit does not have."""
    own = {(each.tag, "".join(each.itertext())) for each in unit.iter("*")}
    return [note for note in notes if (note.tag, "".join(note.itertext())) not in own]


def _inherited(element: Element, name: str) -> str | None:
    while element is not None and element.get(name) is None:
        element = element.getparent()
    return None if element is None else element.get(name)


def _limit(unit: Element, original: str, source: Element) -> int | None:
    """Without a unit, a width is in pixels, and so at least as many as characters. The codes take no room."""
    in_characters = _inherited(unit, "size-unit") in ("char", None)
    limit = unit.get(_SIZE, "").rpartition(",")[2] or (_inherited(unit, "maxwidth") if in_characters else None)
    if not limit or not re.fullmatch(r"\d{1,9}", limit):
        return None
    return int(limit) + len(original) - len("".join(source.itertext()))
