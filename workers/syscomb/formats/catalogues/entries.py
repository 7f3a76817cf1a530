"""What catalogues of keys and values share, where only the values are written anew and all else stays as it is."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Self

from syscomb.formats.catalogues.plurals import plan_forms
from syscomb.formats.contract import CatalogueFile, Unit
from syscomb.formats.text_files import decode_document
from syscomb.text.languages.cldr import PLURAL_CATEGORIES

Keys = tuple[str, ...]


@dataclass
class Entry:
    """A key with its value. With no unit, it is the end of the group `keys`, where more entries may go."""

    unit: Unit | None
    keys: Keys
    span: tuple[int, int, int, int]  # where it starts, its value starts, its value ends, and it ends
    indent: str = ""  # of its line; for a group's end, of the group's entries
    lead: str = ""  # since the entry before
    head: str = ""
    raw: str = ""  # the value, as it is written
    tail: str = ""
    line: int = 0

    @classmethod
    def group_end(cls, keys: Keys, at: int, indent: str = "") -> Self:
        return cls(None, keys, (at, at, at, at), indent)


class EntryFile(CatalogueFile[Entry]):
    icu_quoting = False
    comment = "(?!)"  # a pattern for one
    _last_comments: Sequence[str] = ()  # of an existing target

    def _load(self, data: bytes) -> None:
        self._text = text = self._decode(data)
        self._whole: dict[Keys, tuple[int, int]] = {}  # the span of each group; `_parse` fills it
        self._entries, done, line = list(self._parse(text)), 0, 1
        for entry in self._entries:
            start, opens, closes, end = entry.span
            entry.lead, entry.head, entry.raw, entry.tail = (
                text[done:start],
                text[start:opens],
                text[opens:closes],
                text[closes:end],
            )
            entry.line = line + entry.lead.count("\n")
            done, line = end, entry.line + text.count("\n", start, end)
        self._ending = text[done:]

    @abstractmethod
    def _parse(self, text: str) -> Iterator[Entry]:
        """In the file's order, with the end of each group, and at last that of the whole."""

    @abstractmethod
    def _render(self, entry: Entry, text: str) -> str:
        """The value that means this text, in that place."""

    def _decode(self, data: bytes) -> str:
        text, self._layout = decode_document(data, self.path)
        return text

    def _encode(self, text: str) -> bytes:
        return self._layout.encode(text)

    def _scan(self) -> Iterator[tuple[Unit, Entry]]:
        return ((entry.unit, entry) for entry in self._entries if entry.unit)

    def line(self, unit_id: str) -> int | None:
        return self._found[unit_id][1].line

    def _put(self, place: Entry, text: str, fault: str) -> None:
        """These formats have no state for review, so the lock holds the marks."""
        assert place.unit
        if text != place.unit.text:
            place.raw, place.unit = self._render(place, text), place.unit._replace(text=text)

    def _keep(self, place: Entry, earlier: Self, theirs: Entry, fault: str) -> Entry:
        assert place.unit and theirs.unit
        if place.indent == theirs.indent and place.head.endswith("\n") == theirs.head.endswith("\n"):
            place.raw, place.unit = theirs.raw, place.unit._replace(text=theirs.unit.text)
        else:
            self._put(place, theirs.unit.text, fault)
        return place

    def keep_header(self, earlier: Self) -> None:
        """Its line ends, its own comments, and its values that are no text."""
        self._layout = earlier._layout
        own, known = (
            {entry.keys: entry for entry in self._entries if entry.unit},
            set(re.findall(self.comment, self._text)),
        )
        comments: list[str] = []
        for theirs in earlier._entries:
            comments += [each for each in re.findall(self.comment, theirs.lead) if each not in known]
            if theirs.unit and (entry := own.get(theirs.keys)) and entry.unit:
                if entry.unit.state == theirs.unit.state == "locked":
                    self._keep(entry, earlier, theirs, "")
                if comments and re.search(r"(?:\A|\n)[ \t]*\Z", entry.lead):
                    indent = entry.lead.rpartition("\n")[2]
                    entry.lead, comments = entry.lead + "".join(f"{each}\n{indent}" for each in comments), []
        comments += [each for each in re.findall(self.comment, earlier._ending) if each not in known]
        self._last_comments = comments

    def keep_extra(self, earlier: Self, ids: Iterable[str]) -> None:
        """With the values that are no text, which only the target has."""
        wanted = set(ids)
        self._add(
            earlier, [entry for key, (unit, entry) in earlier._found.items() if key in wanted or unit.state == "locked"]
        )

    def _adopt(self, other: Self, place: Entry) -> None:
        self._add(other, [place])

    def complete_from(self, other: Self) -> None:
        self._add(other, [place for key, (_, place) in other._found.items() if key not in self._found])
        self._load(self.dump())
        del self._found

    def _add(self, other: Self, entries: Iterable[Entry]) -> None:
        """Each goes to the end of the nearest group that is here too, in the largest group of its own that is not."""
        ends = {entry.keys: entry for entry in self._entries if not entry.unit}
        taken = {entry.keys[:size] for entry in self._entries for size in range(len(entry.keys) + 1)}
        added = set[Keys]()
        for theirs in entries:
            missing = next(
                (theirs.keys[:size] for size in range(len(theirs.keys) + 1) if theirs.keys[:size] not in taken), None
            )
            if missing is None or missing in added:
                continue
            added.add(missing)
            if (end := ends.get(missing[:-1])) is None:
                self.drops_edits = True  # the source has something else there, so the old file is kept as a backup
                continue
            start, stop = other._whole.get(missing) or theirs.span[::3]
            indent = other._text[other._text.rfind("\n", 0, start) + 1 : start]
            text = other._text[start:stop].replace("\n" + indent * indent.isspace(), f"\n{end.indent}")
            end.lead += f"\n{end.indent}{text}"

    def _set_plural_forms(self, language: str) -> None:
        """In each group that has nothing but plural forms."""
        entries = list[Entry]()
        for group, run in groupby(self._entries, lambda entry: entry.unit and entry.keys[:-1]):
            old = list(run)
            forms = {entry.keys[-1]: entry for entry in old if entry.unit and entry.keys[-1] in PLURAL_CATEGORIES}
            if not group or "other" not in forms or not self._is_plural(old, forms):
                entries += old
                continue
            first = min(map(old.index, forms.values()))
            new = list(self._new_forms(forms, language))
            for at, entry in enumerate(new):
                entry.lead = self._form_separator(entry) if at else old[first].lead
            entries += [*old[:first], *new, *(entry for entry in old[first:] if entry.keys[-1] not in forms)]
        self._entries = entries

    def _is_plural(self, group: Sequence[Entry], forms: dict[str, Entry]) -> bool:
        return len(forms) == len(group)

    def _form_separator(self, entry: Entry) -> str:
        return f"\n{entry.indent}"

    def _new_forms(self, forms: dict[str, Entry], language: str) -> Iterator[Entry]:
        texts = {category: entry.unit.text for category, entry in forms.items() if entry.unit}
        for category, (source, sample) in plan_forms(texts, language).items():
            name = category if texts.get(category) == source else next(each for each in texts if texts[each] == source)
            model = forms[name]
            assert model.unit
            unit = model.unit._replace(id=f"{model.unit.id.removesuffix(f'[{name}]')}[{category}]", sample=sample)
            yield replace(
                model, unit=unit, keys=(*model.keys[:-1], category), head=model.head.replace(name, category, 1)
            )

    def dump(self) -> bytes:
        """What was written is parsed again, and must hold each text as it was put."""
        text = "".join(each.lead + each.head + each.raw + each.tail for each in self._entries) + self._ending
        if self._last_comments:
            text = "\n".join([text.removesuffix("\n"), *self._last_comments, ""])
        data = self._encode(text)
        written = {
            (unit.id.partition("#")[0], self._as_read(unit.text))
            for unit, _ in type(self)(data, self.path, self.wanted)._scan()
        }
        for unit, _ in self._scan():
            if (unit.id.partition("#")[0], self._as_read(unit.text)) not in written:
                raise self._refusal(
                    f"the text for {unit.id[:80]!r} cannot be written in this format; shorten or mend it"
                )
        return data

    def _as_read(self, text: str) -> str:
        """What of a text must survive being written."""
        return text


def unit_id(keys: Keys) -> str:
    """A plural form is in brackets, as in the other formats."""
    is_form = len(keys) > 1 and keys[-1] in PLURAL_CATEGORIES
    return ".".join(keys[:-1]) + f"[{keys[-1]}]" if is_form else ".".join(keys)


def comment_above(text: str, start: int, mark: str) -> str:
    """The lines that start with the pattern `mark`, directly above the line of `start`."""
    lines, end = list[str](), text.rfind("\n", 0, start)
    while end > 0 and (
        found := re.match(rf"[ \t]*(?:{mark})(.*)", text[(begin := text.rfind("\n", 0, end) + 1) : end])
    ):
        lines.insert(0, found[1].strip())
        end = begin - 1
    return "\n".join(lines)
