"""What a model's machinery leaves in its output, and the source does not have."""

import re
from collections.abc import Iterator
from html.entities import name2codepoint

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns, quoted
from syscomb.checks.passage import Passage, Side
from syscomb.checks.stats import signs
from syscomb.jit import Array
from syscomb.text.protected import LITERAL

_LANGUAGE_MARK = "a model's mark of a language"  # the slowest to search for
_KINDS = {
    "a reasoning block": r"</?(?:think|thinking|thought|reasoning|scratchpad)>|\[/?THINK\]",
    "an unknown-word mark": r"<(?:unk|UNK)>|⁇",
    "a model's own token": r"<[|｜][\w▁]{1,30}+[|｜]>|<(?:pad|eos|bos|(?:start|end)_of_turn|extra_id_\d++)>",
    _LANGUAGE_MARK: r"(?<!\w)(?:__[a-z]{2,3}__|[a-z]{3}_(?:Latn|Cyrl|Arab|Deva|Han[stg]|Jpan))(?!\w)",
    "a mark between the pieces of a word": r"▁|@@(?<=\w@@)(?= |$)",
    "a damaged character": r"[\ufffd\0-\x08\x0e-\x1a\x7f-\x9fÃÂâ](?:(?<![ÃÂâ])|(?<!â)[\xa0-\xbf]|(?<=â)€[™˜¦])",
    "an escaped character": r"\\u[0-9a-fA-F]{4}",
}
_ODD_WORDS = {
    "a model's own token": r"\[/?INST\]",
    "an unknown-word mark": r"UNK(?<![A-Za-z\d]UNK)(?![A-Za-z\d])",
    "an escaped character": r"u20(?<![A-Za-z\d]u20)[0-6][0-9a-f]",
}
# These may be meant, so they count only beside a source that has nothing of the kind.
_IF_UNLIKE_SOURCE = {
    "a code fence": ("`", r"```"),
    "an entity": ("<", rf"&(?:#\d{{2,7}}|#x[0-9a-fA-F]{{2,6}}|apos|{'|'.join(name2codepoint)});"),
    "a mark for a word that the engine could not form": ("(?i)[#@＃＠]|hashtag", r"[#@](?<!\S.)(?=[a-z]{2}[a-z]*\b)"),
    "a mark for a word that the engine does not know": ("[*＊※†]", r"\*(?<![\w*]\*)(?=\w{2})(?![^*]{0,300}+(?<=\S)\*)"),
    "a sentence marker": ("<s>", r"</s>$"),
}
_ALWAYS = [(kind, re.compile(pattern)) for kind, pattern in _KINDS.items()]
_IN_WORDS = [(kind, re.compile(pattern)) for kind, pattern in _ODD_WORDS.items()]
_SOMETIMES = [(kind, re.compile(excuse), re.compile(pattern)) for kind, (excuse, pattern) in _IF_UNLIKE_SOURCE.items()]


class Debris(Check):
    name = "debris"
    needs_source = False

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        marks = texts["signs"] & (signs.DEBRIS | signs.UNDERSCORE | signs.HASH) != 0
        entities = (texts["signs"] & signs.AMPERSAND != 0) & (texts["literals"] != 0)
        return marks | entities | texts["has_odd_word"] | (texts["literals"] != sources["literals"])  # as by an @word

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        patterns = _ALWAYS + [
            (kind, each) for kind, excuse, each in _SOMETIMES if source.given and not excuse.search(source.string)
        ]
        for kind, pattern in patterns + (_IN_WORDS if text.stats["has_odd_word"] else []):
            match = (kind != _LANGUAGE_MARK or "_" in text.string) and pattern.search(text.string)
            if match and not pattern.search(source.string) and not _is_in_address(match.start(), text):
                yield self.found(CERTAIN, match.span(), f"{quoted(match[0])} is {kind}")


def _is_in_address(position: int, text: Passage) -> bool:
    return any(
        position in range(*each.span) and each.kind == LITERAL and each.text[0] not in "&`@<" for each in text.spans
    )
