"""Translation memories in TMX 1.4."""

from collections.abc import Iterator
from pathlib import Path

from syscomb.core.errors import SyscombError
from syscomb.core.files import read_bytes
from syscomb.formats import xml_files as xml
from syscomb.formats.contract import language_or_none
from syscomb.text.languages.cldr import same_language

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_tmx(path: Path, source_lang: str, target_lang: str) -> Iterator[tuple[str, str]]:
    """Pairs of source and translation. An inline code holds the markup that it stands for, which is put back."""
    root = xml.parse_xml(read_bytes(path), path)
    if xml.local_name(root) != "tmx":
        raise SyscombError(f"{path}: is no TMX, since its root is <{xml.local_name(root)}>; export the memory as TMX")
    for unit in root.iter("{*}tu"):
        texts = {
            language_or_none(variant.get(_XML_LANG) or variant.get("lang")): "".join(segment.itertext())
            for variant in unit.iterchildren("{*}tuv")
            for segment in variant.iterchildren("{*}seg")
        }
        source, text = (_in_language(texts, language) for language in (source_lang, target_lang))
        if source and text:
            yield source, text


def _in_language(texts: dict[str | None, str], language: str) -> str | None:
    return texts.get(language) or next(
        (text for tag, text in texts.items() if tag and same_language(tag, language)), None
    )
