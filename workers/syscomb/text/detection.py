"""Guesses a text's language, for protocols that report one."""

import math
from collections.abc import Collection

from syscomb.core.language_tags import bare

_SAMPLE = 1000  # characters
_CODES = {"no": "nb"}  # where the identifier's differ from ours


def detect_language(text: str, among: Collection[str] = ()) -> tuple[str, float]:
    """A bare language code, and a confidence from 0 to 1. `among` narrows the choice, which short texts need."""
    import py3langid

    wanted = {bare(tag) for tag in among}
    ranking = [(_CODES.get(code, code), score) for code, score in py3langid.rank(text[:_SAMPLE])]
    ranking = [each for each in ranking if each[0] in wanted] or ranking
    if not any(map(str.isalpha, text[:_SAMPLE])):
        return "en" if "en" in wanted or not wanted else ranking[0][0], 0.0
    return ranking[0][0], 1 / sum(math.exp(score - ranking[0][1]) for _, score in ranking)
