"""Hides a source's protected spans from engines that would translate them, and puts them back in the answer."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count

from syscomb.text.protected import MESSAGE_HEAD, find_spans

# Rule-based, neural and LLM engines all copy these. The second is for a source whose own spans look like the first.
_STAND_INS = "{{{}}}", "<x{}/>"
_STAND_IN = re.compile(r"\{\s*(\d+)\s*\}|<\s*[xX]\s*(\d+)\s*/?\s*>")


def keeps_spans(source: str, text: str, patterns: Sequence[str] = ()) -> bool:
    """Whether the text has the source's tags, placeholders and addresses, each as often."""
    wanted, written = (Counter(span[2:4] for span in find_spans(each, patterns)) for each in (source, text))
    return wanted == written


def needs_shield(source: str, texts: Iterable[str], patterns: Sequence[str] = ()) -> bool:
    """Whether engines answered, and none of them kept the spans."""
    answers = [text for text in texts if text.strip()]
    if not answers or not find_spans(source, patterns):
        return False
    return not any(keeps_spans(source, text, patterns) for text in answers)


class Shield:
    """`text` is the source, with a numbered stand-in for each span."""

    def __init__(self, source: str, patterns: Sequence[str] = ()) -> None:
        # A plural or select block holds words to translate, so it stays as it is.
        spans = [span[:2] for span in find_spans(source, patterns) if not MESSAGE_HEAD.match(source, span[0])]
        form = _STAND_INS[bool(re.search(r"\{\d+\}", source))]
        numbers = (number for number in count() if form.format(number) not in source)
        self._hidden: dict[int, str] = {}
        parts, done = [], 0
        for (start, end), number in zip(spans, numbers, strict=False):
            self._hidden[number] = source[start:end]
            parts += [source[done:start], form.format(number)]
            done = end
        self.text = "".join(parts) + source[done:]
        self._group = _STAND_INS.index(form) + 1

    def restore(self, answer: str) -> str:
        def span(match: re.Match[str]) -> str:
            number = match[self._group]
            return self._hidden.get(int(number[:9]), match[0]) if number else match[0]

        return _STAND_IN.sub(span, answer)
