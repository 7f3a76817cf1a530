"""Qt Linguist's .ts. Only <translation> and <translatorcomment> are written anew."""

import gettext
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, Self

from syscomb.core.language_tags import bare
from syscomb.formats.catalogues.plurals import WHOLE_NUMBERS, gettext_rule, numbers_by_form, plan_form
from syscomb.formats.contract import NOTE_MARK, CatalogueFile, Languages, Unit, language_or_none
from syscomb.formats.text_files import decode_document
from syscomb.formats.xml_spans import Node, escaped, indent_at, read_nodes

# Qt has its rules built in, and a file cannot name another. These differ from gettext's, as `lconvert -of po` shows.
_LANGUAGES_BY_RULE = {
    "0": "bo fa hu id ms my om th tr tt vi",
    "n != 1": "aa ab am as ba bn ca co es gu he hi it km kn kw la ln lo mg nso oc pa pt qu rn rw si tg to wo zu",
    "n > 1": "br fil fr pt-BR",
    "n == 1 ? 0 : n == 2 ? 1 : 2": "dv ga gv mi sa",
    "n % 10 == 1 ? 0 : n % 10 == 2 ? 1 : 2": "mk",
    "n % 10 == 1 && n % 100 != 11 ? 0 : n != 0 ? 1 : 2": "lv",
    "n == 0 ? 0 : n == 1 ? 1 : n <= 5 ? 2 : n == 6 ? 3 : 4": "cy",
    "n == 1 ? 0 : n == 0 || n % 100 >= 1 && n % 100 <= 10 ? 1 : n % 100 >= 11 && n % 100 <= 19 ? 2 : 3": "mt",
}
_RULES = {language: rule for rule, languages in _LANGUAGES_BY_RULE.items() for language in languages.split()}
_GONE = "obsolete", "vanished"


@dataclass
class _Message:
    node: Node
    context: str
    texts: list[str]  # by form
    is_unfinished: bool
    remark: str  # the translator's own
    faults: dict[int, str] = field(default_factory=dict)
    is_changed: bool = False


Form = tuple[_Message, int]


class QtFile(CatalogueFile[Form]):
    icu_quoting = False

    def _load(self, data: bytes) -> None:
        self._text, self._layout = decode_document(data, self.path)
        self._root = read_nodes(self._text, self.path, "TS")
        self._language = self._root.attributes.get("language")
        self._added: dict[str, list[str]] = {}  # by context, messages of another file
        self._messages = [
            _read(node, each.text_of("name")) for each in self._root.all("context") for node in each.all("message")
        ]

    def declared(self) -> Languages:
        """A template may name the source's language as its own."""
        source, own = language_or_none(self._root.attributes.get("sourcelanguage")), language_or_none(self._language)
        is_template = (
            own
            and self._language == self._root.attributes.get("language")
            and bare(own) == bare(source or self.wanted.source or "en")
        )
        return Languages(source or own, None) if is_template and own != self.wanted.target else Languages(source, own)

    def retarget(self, language: str) -> None:
        if not self.declared().target:
            for message in self._messages:  # a template's own texts are in the source's language
                if any(message.texts) and _state(message.node) not in _GONE:
                    message.texts, message.is_unfinished, message.is_changed = [], True, True
            self._language = language.replace("-", "_")

    def _forms(self) -> list[list[str]]:
        language = language_or_none(self._language) or "en"
        own = _RULES.get(language) or _RULES.get(bare(language))
        rule = own or gettext_rule(language).partition("plural=")[2].rstrip("; ")
        return [numbers for _, numbers in sorted(numbers_by_form(gettext.c2py(rule), WHOLE_NUMBERS).items())]

    def _scan(self) -> Iterator[tuple[Unit, Form]]:
        forms = self._forms() if any(_is_plural(each.node) for each in self._messages) else []
        for message in (each for each in self._messages if _state(each.node) not in _GONE):
            node, source, meaning = message.node, message.node.text_of("source"), message.node.text_of("comment")
            name = node.attributes.get("id") or "|".join(filter(None, [message.context, meaning, source]))
            unit = Unit(name, "", source, context=meaning, note=node.text_of("extracomment"))
            plans = (
                [plan_form(source, source, numbers, len(forms)) for numbers in forms]
                if _is_plural(node)
                else [(source, None)]
            )
            message.texts += [""] * (len(plans) - len(message.texts))
            for form, (_, sample) in enumerate(plans):
                text, is_draft = message.texts[form], message.is_unfinished
                state: Literal["open", "translated"] = "translated" if text and not is_draft else "open"
                key = f"{name}[{form}]" if sample else name
                yield (
                    unit._replace(id=key, text=text, state=state, sample=sample, flagged=is_draft and bool(text)),
                    (message, form),
                )

    def line(self, unit_id: str) -> int | None:
        return self._text.count("\n", 0, self._found[unit_id][1][0].node.start) + 1

    def _put(self, place: Form, text: str, fault: str) -> None:
        message, form = place
        message.texts[form], message.faults[form], message.is_changed = text, fault, True
        message.is_unfinished = any(message.faults.values()) or not all(message.texts)

    def _keep(self, place: Form, earlier: Self, theirs: Form, fault: str) -> Form:
        message, old = place[0], theirs[0]
        self._put(place, old.texts[theirs[1]], fault or _our_note(old.node) * old.is_unfinished)
        message.is_unfinished |= old.is_unfinished
        message.remark = old.remark
        return place

    def _adopt(self, other: Self, place: Form) -> None:
        if not place[1]:
            self._added.setdefault(place[0].context, []).append(other._text[place[0].node.start : place[0].node.end])

    def retire(self, earlier: Self, ids: Iterable[str]) -> None:
        """As lupdate does. What had vanished before stays too."""
        own = {(each.context, each.node.text_of("source")) for each in self._messages}
        gone = [earlier._found[key][1][0] for key in ids] + [
            each for each in earlier._messages if _state(each.node) in _GONE
        ]
        for message in {id(each): each for each in gone}.values():
            if any(message.texts) and (message.context, message.node.text_of("source")) not in own:
                written = earlier._text[message.node.start : message.node.end]
                vanished = re.sub(r'<translation(?: type="\w+")?', '<translation type="vanished"', written)
                self._added.setdefault(message.context, []).append(vanished)

    def dump(self) -> bytes:
        root, added = self._root, dict(self._added)
        edits = [edit for message in self._messages if message.is_changed for edit in self._edits(message)]
        if self._language != root.attributes.get("language"):
            opening = re.sub(r"""\slanguage=("[^"]*"|'[^']*')""", "", self._text[root.start : root.opens])
            edits.append((root.start, root.opens, re.sub(r"\s*>$", f' language="{self._language}">', opening)))
        for context in root.all("context"):
            at = context.children[-1].end if context.children else context.opens
            edits += [(at, at, f"\n    {each}") for each in added.pop(context.text_of("name"), ())]
        for name, messages in added.items():
            lines = "\n    ".join([f"<name>{escaped(name)}</name>", *messages])
            edits.append((root.closes, root.closes, f"<context>\n    {lines}\n</context>\n"))
        pieces, done = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self._text[done:start], text]
            done = end
        return self._layout.encode("".join(pieces) + self._text[done:])

    def _edits(self, message: _Message) -> Iterator[tuple[int, int, str]]:
        node, texts = message.node, [_escaped(each) for each in message.texts]
        old, comment = node.first("translation"), node.first("translatorcomment")
        line = "\n" + indent_at(self._text, (old or node.children[-1]).start)
        forms = "".join(f"{line}    <numerusform>{each}</numerusform>" for each in texts) + line
        state = ' type="unfinished"' * message.is_unfinished
        written = f"<translation{state}>{forms if _is_plural(node) else ''.join(texts)}</translation>"
        fault = "; ".join(dict.fromkeys(filter(None, message.faults.values())))
        if remark := "\n".join(filter(None, [message.remark, fault and NOTE_MARK + fault])):
            written = f"<translatorcomment>{_escaped(remark)}</translatorcomment>{line}{written}"
        if comment:
            yield (
                comment.start - len(line) * (self._text[comment.start - len(line) : comment.start] == line),
                comment.end,
                "",
            )
        yield (old.start, old.end, written) if old else (node.children[-1].end, node.children[-1].end, line + written)


def _read(node: Node, context: str) -> _Message:
    translation = node.first("translation") or Node("translation", {"type": "unfinished"}, 0)
    holders = list(translation.all("numerusform")) if _is_plural(node) else [translation]
    texts = [each.text_of("lengthvariant") or each.text * (not each.children) for each in holders]
    remark = node.text_of("translatorcomment").partition(NOTE_MARK)[0].rstrip("\n")
    return _Message(node, context, texts, translation.attributes.get("type") == "unfinished", remark)


def _state(node: Node) -> str | None:
    return translation.attributes.get("type") if (translation := node.first("translation")) else None


def _is_plural(node: Node) -> bool:
    return node.attributes.get("numerus") == "yes"


def _our_note(node: Node) -> str:
    return node.text_of("translatorcomment").partition(NOTE_MARK)[2]


def _escaped(text: str) -> str:
    """As Qt's own tools write it, so that they change nothing when they save the file."""
    return escaped(text).replace('"', "&quot;").replace("'", "&apos;")
