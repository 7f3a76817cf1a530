"""YAML: Rails' locales, with their root key and plurals, and plain ones."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, Self

import yaml

from syscomb.formats.catalogues.apostrophes import by_arguments
from syscomb.formats.catalogues.entries import Entry, EntryFile, Keys, comment_above, unit_id
from syscomb.formats.contract import Languages, Unit, language_or_none
from syscomb.text.languages.cldr import is_known

_LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_MAX_DEPTH = 100
_RESOLVER = yaml.resolver.Resolver()
_PLAIN = re.compile(r"[^\W\d_][^\0-\x1f\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff:#,\[\]{}]*(?<! )")
_IN_FLOW = "flow"  # in place of an indent


class YamlFile(EntryFile):
    comment = r"(?m)(?:^|(?<=\s))#.*"
    _root_name: str | None = None  # as an existing target spells it

    def _parse(self, text: str) -> Iterator[Entry]:
        self._aliases = set[Keys]()
        try:
            events = list(self._bounded(yaml.parse(text, _LOADER)))
        except yaml.YAMLError as error:
            raise self._refusal(f"is not valid YAML ({' '.join(str(error).split())[:200]}); mend it") from None
        if sum(isinstance(each, yaml.DocumentStartEvent) for each in events) > 1:
            raise self._refusal("has several YAML documents; give each a file of its own")
        self._root = None
        if len(events) < 4 or not isinstance(events[2], yaml.CollectionStartEvent):
            if len(events) > 2 and events[2].value:
                raise self._refusal("holds no mapping of texts; check the file")
            return
        self._end = 0  # of the last value
        entries = list(self._node(events[2], iter(events[3:]), (), 0, "", text))
        tag = language_or_none(getattr(events[3], "value", None))
        if tag and is_known(tag) and {entry.keys[:1] for entry in entries} <= {(events[3].value,), ()}:
            if not any(entry.unit and len(entry.keys) == 1 for entry in entries):
                self._root = events[3]
                entries = self._below_root(entries)
        yield from entries

    def _bounded(self, events: Iterator[Any]) -> Iterator[Any]:
        depth = 0
        for event in events:
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_DEPTH:
                raise self._refusal(f"is nested over {_MAX_DEPTH} deep; flatten it")
            yield event

    def _node(
        self, event: Any, events: Iterator[Any], keys: Keys, start: int, indent: str, text: str
    ) -> Iterator[Entry]:
        """`start` and `indent` are those of its key."""
        end_mark: Any = event.end_mark
        if isinstance(event, yaml.AliasEvent):
            self._aliases.add(keys)
            self._end = end_mark.index
        elif isinstance(event, yaml.ScalarEvent):
            yield self._scalar(event, keys, start, indent, text)
        else:
            is_mapping, own, count = isinstance(event, yaml.MappingStartEvent), "", 0
            while type(first := next(events)) not in (yaml.MappingEndEvent, yaml.SequenceEndEvent):
                if is_mapping and type(first) is not yaml.ScalarEvent:
                    raise self._refusal(f"line {first.start_mark.line + 1} has a key that is no text; mend it")
                own = _IN_FLOW if event.flow_style else " " * first.start_mark.column
                name, value = (first.value, next(events)) if is_mapping else (str(count), first)
                yield from self._node(value, events, (*keys, name), first.start_mark.index, own, text)
                count += 1
            if event.flow_style:
                self._end = first.end_mark.index
            elif is_mapping:
                yield Entry.group_end(keys, self._end, own)
            self._whole[keys] = start, self._end

    def _scalar(self, event: Any, keys: Keys, start: int, indent: str, text: str) -> Entry:
        written = text[event.start_mark.index : event.end_mark.index].rstrip()
        self._end = end = event.start_mark.index + len(written)
        properties = re.match(r"(?:[&!]\S*\s+)*", written) if event.anchor or event.tag else None
        is_plain = not event.style and not event.tag
        is_text = event.tag in (None, "!", "tag:yaml.org,2002:str") and not (
            is_plain and not _reads_as_text(event.value)
        )
        unit = Unit(
            unit_id(keys),
            event.value,
            state="open" if is_text else "locked",
            note=comment_above(text, start, "#"),
            apostrophes=by_arguments(event.value.replace("%{", "")),
        )
        return Entry(
            unit, keys, (start, event.start_mark.index + (properties.end() if properties else 0), end, end), indent
        )

    def _below_root(self, entries: Sequence[Entry]) -> list[Entry]:
        for entry in entries[:-1]:
            entry.keys = entry.keys[1:]
            entry.unit = entry.unit and entry.unit._replace(id=unit_id(entry.keys))
        self._whole = {keys[1:]: span for keys, span in self._whole.items()}
        self._aliases = {keys[1:] for keys in self._aliases}
        return list(entries[:-1])

    def declared(self) -> Languages:
        return Languages(language_or_none(self._root.value) if self._root else None)

    def keep_header(self, earlier: Self) -> None:
        super().keep_header(earlier)
        self.drops_edits = True if earlier._aliases - self._aliases else None
        self._root_name = earlier._root and earlier._root.value

    def retarget(self, language: str) -> None:
        if self._root and self._entries:
            name, (start, end) = self._root_name or language, (self._root.start_mark.index, self._root.end_mark.index)
            first = self._entries[0]
            first.lead = first.lead[:start] + (name if _reads_as_text(name) else f'"{name}"') + first.lead[end:]
        self._set_plural_forms(language)

    def _keep(self, place: Entry, earlier: Self, theirs: Entry, fault: str) -> Entry:
        if place.head.endswith(":"):  # the source has no value there
            place.head += " "
        return super()._keep(place, earlier, theirs, fault)

    def _form_separator(self, entry: Entry) -> str:
        return ", " if entry.indent == _IN_FLOW else f"\n{entry.indent}"

    def _render(self, entry: Entry, text: str) -> str:
        """In the source's style, where that can hold the text."""
        space = " " * entry.head.endswith(":")
        if block := _as_block(entry, text):
            return block
        if entry.raw[:1] not in "\"'" and _PLAIN.fullmatch(text) and _reads_as_text(text):
            return space + text
        if entry.raw.startswith("'") and text.isprintable():
            return "'" + text.replace("'", "''") + "'"
        quoted = json.dumps(text, ensure_ascii=False)
        return space + re.sub(
            "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", quoted
        )


def _reads_as_text(plain: str) -> bool:
    """Ruby reads :name as a symbol, and y and n as truth values."""
    is_special = plain.startswith(":") or plain in ("y", "Y", "n", "N")
    return not is_special and _RESOLVER.resolve(yaml.ScalarNode, plain, (True, False)).endswith(":str")


def _as_block(entry: Entry, text: str) -> str | None:
    if not (found := re.match(r"([|>])-?\n( +)\S", entry.raw)):
        return None
    lines = text.removesuffix("\n").split("\n")
    fits = all(line.isprintable() and line == line.strip() for line in lines) and lines[0] and lines[-1]
    if not fits or (found[1] == ">" and len(lines) > 1):
        return None
    return found[1] + "-" * (not text.endswith("\n")) + "".join("\n" + found[2] * bool(line) + line for line in lines)
