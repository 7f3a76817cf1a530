"""Chinese is written in the characters that the tag asks for."""

from collections.abc import Iterator

from syscomb.checks.contract import CERTAIN, Check, Finding, StatsColumns
from syscomb.checks.passage import Passage, Side
from syscomb.checks.stats import signs
from syscomb.jit import Array
from syscomb.text.languages import script_variant

_OTHER = {"Hans": signs.TRADITIONAL, "Hant": signs.SIMPLIFIED}
_NAMES = {"Hans": "Simplified", "Hant": "Traditional"}


class ScriptVariant(Check):
    """Cyrillic for Latin is a matter of scripts, which the check on the language sees."""

    name = "wrong_language"
    needs_source = False

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        return texts["signs"] & _OTHER.get(target.variant or "", 0)

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        wanted = text.side.variant
        if wanted in _OTHER and (written := script_variant(text.prose)) in _OTHER and written != wanted:
            yield self.found(
                CERTAIN, text.whole, f"the text is in {_NAMES[written]} characters, unlike {text.side.tag}"
            )
