"""Hides a source's protected spans from engines that would translate them, and puts them back in the answer."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count

from syscomb.core.records import Phrasing, Segment
from syscomb.text.protected import MESSAGE_HEAD, find_spans

# Rule-based, neural and LLM engines all copy these. The second is for a source whose own spans look like the first.
_STAND_INS = "{{{}}}", "<x{}/>"
_STAND_IN = re.compile(r"\{\s*(\d+)\s*\}|<\s*[xX]\s*(\d+)\s*/?\s*>")


def keeps_spans(source: str, text: str, patterns: Sequence[str] = ()) -> bool:
    """Whether the text has the source's tags, placeholders and addresses, each as often."""
    wanted, written = (Counter(span[2:4] for span in find_spans(each, patterns)) for each in (source, text))
    return wanted == written


def needs_shield(segment: Segment, texts: Collection[str]) -> bool:
    """Whether engines answered, and none of them kept the spans that they were sent."""
    asked = segment.phrasing.text if segment.phrasing else segment.source or ""
    return bool(texts and find_spans(asked, segment.options.protect)) and not any(
        keeps_spans(segment.source or "", text, segment.options.protect) for text in texts
    )


def shielded(segment: Segment) -> Segment:
    """The same, phrased with a numbered stand-in for each span."""
    source, restore = segment.phrasing or Phrasing(segment.source or "", str)
    # A plural or select block holds words to translate, so it stays as it is.
    found = find_spans(source, segment.options.protect)
    spans = [span[:2] for span in found if not MESSAGE_HEAD.match(source, span[0])]
    form = _STAND_INS[bool(re.search(r"\{\d+\}", source))]
    numbers = (number for number in count() if form.format(number) not in source)
    hidden, parts, done = {}, [], 0
    for (start, end), number in zip(spans, numbers, strict=False):
        hidden[number] = source[start:end]
        parts += [source[done:start], form.format(number)]
        done = end

    def span_of(match: re.Match[str]) -> str:
        number = match[_STAND_INS.index(form) + 1]
        return hidden.get(int(number[:9]), match[0]) if number else match[0]

    phrasing = Phrasing("".join(parts) + source[done:], lambda answer: restore(_STAND_IN.sub(span_of, answer)))
    return replace(segment, phrasing=phrasing)
