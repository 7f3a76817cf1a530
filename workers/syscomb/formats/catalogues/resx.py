""".NET's .resx and .resw."""

from collections.abc import Iterator
from typing import Self

from syscomb.formats.catalogues.entries import Entry, EntryFile
from syscomb.formats.contract import Unit
from syscomb.formats.xml_files import legal
from syscomb.formats.xml_spans import escaped, indent_at, read_nodes


class ResxFile(EntryFile):
    comment = r"<!--(?s:.*?)-->"

    def _parse(self, text: str) -> Iterator[Entry]:
        root, indent = read_nodes(text, self.path, "root"), "  "
        for data in root.all("data"):
            if value := data.first("value"):
                name, kind, note = (
                    data.attributes.get("name", ""),
                    data.attributes.get("type", "System.String"),
                    data.text_of("comment"),
                )
                # The designer's own entries start with >>, and {Locked} is Microsoft's mark for "do not translate".
                is_text = (
                    kind.startswith("System.String") and "mimetype" not in data.attributes and not name.startswith(">>")
                )
                unit = Unit(
                    name, value.text, state="open" if is_text and "{Locked}" not in note else "locked", note=note
                )
                yield Entry(
                    unit, (name,), (data.start, value.start, value.end, data.end), indent := indent_at(text, data.start)
                )
        yield Entry.group_end((), root.children[-1].end if root.children else root.opens, indent)

    def _render(self, entry: Entry, text: str) -> str:
        return f"<value>{escaped(text)}</value>"

    def _keep(self, place: Entry, earlier: Self, theirs: Entry, fault: str) -> Entry:
        """With the translator's comment."""
        if theirs.unit and theirs.unit.note and "<comment" in theirs.tail and "<comment" not in place.head:
            place.tail = theirs.tail
        return super()._keep(place, earlier, theirs, fault)

    def _as_read(self, text: str) -> str:
        return legal(text)
