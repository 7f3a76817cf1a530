"""Sites make a heading's anchor from its text. A translated heading is given its source's, so that links still work."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

import regex

from syscomb.formats.documents.blocks import Block, pieces_of

ANCHORS = re.compile(r'(?:<a id="[^"<>]*+"></a>)++$')


def anchors_in(heading: str) -> tuple[str, list[str]]:
    """The heading without the anchors at its end, and those."""
    match = ANCHORS.search(heading)
    return (heading[: match.start()], re.findall('"(.*?)"', match[0])) if match else (heading, [])


def with_anchors(heading: str, names: Iterable[str]) -> str:
    return heading + "".join(f'<a id="{name}"></a>' for name in dict.fromkeys(names))


def heading_anchors(headings: Sequence[Block], text: str) -> dict[Block, list[str]]:
    """GitHub's and Docusaurus's, MkDocs's, and any other spelling that the document itself links to."""
    linked: dict[str, list[str]] = {}
    for fragment in dict.fromkeys(map(unquote, re.findall(r"""(?:\(|\]: *|href=["'])#([\w%.:-]+)""", text))):
        linked.setdefault(_letters(fragment), []).append(fragment)
    anchors: dict[Block, list[str]] = {heading: [] for heading in headings}
    for slug, separator in (_github_slug, "-"), (_mkdocs_slug, "_"):
        counts: dict[str, int] = {}
        for heading in headings:
            name = base = slug(_shown(heading))
            while name in counts or not name:
                counts[base] = counts.get(base, 0) + 1
                name = f"{base}{separator}{counts[base]}"
            counts[name] = 0
            anchors[heading] += [name] * bool(base)
    known = {name for names in anchors.values() for name in names}
    for heading, names in anchors.items():
        names += [name for name in linked.pop(_letters(_shown(heading)), ()) if name not in known]
    return anchors


def has_own_slug(heading: Block, translation: str) -> bool:
    """Whether the translation gives the same anchor by itself."""
    return _github_slug(_shown(heading)) == _github_slug(translation)


def _shown(heading: Block) -> str:
    parts, is_alt = [], False
    for piece in pieces_of(heading.text, heading.codes):
        is_alt = piece.role == "open" if piece.kind == "image" else is_alt
        if piece.role == "text" and not is_alt:
            parts.append(piece.raw)
        elif piece.role == "whole" and piece.kind not in ("image", "jsx"):
            markup = r"^[^`]*`+ ?| ?`+[^`]*$" if "`" in piece.raw else r"^<(?=\w+:)|</?\w+(?:\s[^<>]*)?/?>"
            parts.append(re.sub(markup, "", piece.raw))
    return "".join(parts)


def _github_slug(text: str) -> str:
    return regex.sub(r"[^\p{L}\p{M}\p{Nd}\p{Nl}\p{Pc} -]", "", text.lower()).replace(" ", "-")


def _mkdocs_slug(text: str) -> str:
    in_ascii = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", in_ascii).strip().lower())


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
