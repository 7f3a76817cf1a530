"""A sentence or more of the source has no counterpart."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from syscomb.checks.contract import CERTAIN, LIKELY, Check, Finding, StatsColumns
from syscomb.checks.passage import Passage, Side
from syscomb.jit import Array

# Shares of the expected length, below which a text with fewer sentences is suspect, and surely short.
_SUSPECT, _SURE = 0.82, 0.72
_IF_JOINED = 0.15  # both are lower by this if the text has commas to spare, as joined sentences leave
_CUT_SHORT = 0.4  # a text with as many sentences is suspect below this
_GREATEST_RATIO = 1.25  # of two languages' lengths
_LETTER = 4  # in the stats' units of length
_LEAST_LACKING = 12 * _LETTER
_LONG_SOURCE = 60 * _LETTER  # shorter ones vary too much to go by length alone


class DroppedSentence(Check):
    name = "dropped_sentence"

    def suspects(self, sources: StatsColumns, texts: StatsColumns, origin: Side, target: Side) -> Array:
        ratio = (
            target.language.length / origin.language.length if origin.language and target.language else _GREATEST_RATIO
        )
        share = np.where(texts["sentences"] < sources["sentences"], _SUSPECT, _CUT_SHORT)
        return texts["length"] <= share * ratio * sources["length"]

    def find(self, source: Passage, text: Passage) -> Iterator[Finding]:
        original, stats = source.stats, text.stats
        expected = int(original["length"]) * min(_wordiness(text) / _wordiness(source), _GREATEST_RATIO)
        if expected - stats["length"] < _LEAST_LACKING:
            return
        share, lacking = stats["length"] / expected, original["sentences"] - stats["sentences"]
        end, length = (len(text.string), len(text.string)), f"{share:.0%} of the expected length"
        if lacking > 0 and not any(each.unmarked_sentences for each in text.likely_languages):
            allowance = _IF_JOINED * (stats["commas"] >= original["commas"] + lacking)
            if share < _SUSPECT - allowance:
                detail = f"the text has {stats['sentences']} of {original['sentences']} sentences and {length}"
                yield self.found(CERTAIN if share < _SURE - allowance else LIKELY, end, detail)
        elif share < _CUT_SHORT and expected >= _LONG_SOURCE:
            yield self.found(LIKELY, end, f"the text has {length}")


def _wordiness(passage: Passage) -> float:
    return fmean([each.length for each in passage.likely_languages] or [1.0])
