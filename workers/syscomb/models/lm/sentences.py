"""Sentences as the estimator and KenLM read them."""

import re
from collections.abc import Sequence

_MARKERS = re.compile("</?s>|<UNK>")


def encode_sentences(sentences: Sequence[str]) -> list[bytes]:
    """One line for each. kenlm would stop at a NUL, and would take the HTML tags <s> and </s> for its own markers."""
    return [
        (_MARKERS.sub("<unk>", text) if "<" in text else text)
        .replace("\0", " ")
        .replace("\n", " ")
        .encode(errors="replace")
        for text in sentences
    ]
