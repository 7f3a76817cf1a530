"""Apple's .stringsdict: a property list of formats, with their variables' plural forms."""

from collections.abc import Iterator, Sequence

from syscomb.formats.catalogues.entries import Entry, EntryFile, Keys, unit_id
from syscomb.formats.contract import Unit
from syscomb.formats.xml_files import legal
from syscomb.formats.xml_spans import Node, escaped, indent_at, read_nodes

_SETTINGS = "NSStringFormatSpecTypeKey", "NSStringFormatValueTypeKey"


class StringsDictFile(EntryFile):
    comment = r"<!--(?s:.*?)-->"

    def _parse(self, text: str) -> Iterator[Entry]:
        if not (top := read_nodes(text, self.path, "plist").first("dict")):
            raise self._refusal("holds no <dict> of formats; check the file")
        return self._entries_of(top, (), text)

    def _entries_of(self, node: Node, keys: Keys, text: str) -> Iterator[Entry]:
        indent = ""
        for key, value in zip(node.children[::2], node.children[1::2], strict=False):
            own, indent = (*keys, key.text), indent_at(text, key.start)
            if value.tag == "dict":
                self._whole[own] = key.start, value.end
                yield from self._entries_of(value, own, text)
            elif value.tag == "string" and key.text not in _SETTINGS:
                name = unit_id(keys if key.text == "NSStringLocalizedFormatKey" else own)
                yield Entry(Unit(name, value.text), own, (key.start, value.start, value.end, value.end), indent)
        if node.children:
            yield Entry.group_end(keys, node.children[-1].end, indent)

    def retarget(self, language: str) -> None:
        self._set_plural_forms(language)

    def _is_plural(self, group: Sequence[Entry], forms: dict[str, Entry]) -> bool:
        return True

    def _render(self, entry: Entry, text: str) -> str:
        return f"<string>{escaped(text)}</string>"

    def _as_read(self, text: str) -> str:
        return legal(text)
