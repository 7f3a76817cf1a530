"""Emoji come through whole."""

from collections.abc import Iterator

import regex

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns
from syscomb.checks.passage import Passage, Side
from syscomb.checks.stats import signs
from syscomb.jit import Array

_PICTURE = r"(?:\p{Emoji_Presentation}|(?![©®™])\p{Extended_Pictographic}(?=\ufe0f)|[❤♥☺☹✌☀])\ufe0f?\p{Emoji_Modifier}?"
_EMOJI = regex.compile(
    rf"\p{{Regional_Indicator}}{{2}}|[\d#*]\ufe0f?\u20e3"
    rf"|{_PICTURE}(?:\u200d\p{{Extended_Pictographic}}\ufe0f?\p{{Emoji_Modifier}}?)*+"
)


class Emoji(Check):
    name = "emoji"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return (sources["signs"] & signs.EMOJI != 0) & (sources["emoji"] != texts["emoji"])

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        written = _emoji(text)
        for emoji in _emoji(source):
            # Without its selector it is the same emoji, though perhaps drawn in black.
            if emoji not in written and not (len(emoji) == 1 and emoji in text.prose):
                yield self.found(CERTAIN, None, f"{emoji[:12]} is lost or broken")


def _emoji(passage: Passage) -> dict[str, None]:
    return dict.fromkeys(each.replace("\ufe0f", "") for each in _EMOJI.findall(passage.prose))
