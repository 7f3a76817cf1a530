"""Texts that are the same in every language, so that no engine need be paid for them."""

import re
import unicodedata
from functools import lru_cache

_LONGEST = 2000  # characters
# Narrower than the protected spans: braces may hold a message, `<no name>` is no tag, and `%d/%m` is a date's order.
_CODE = re.compile(
    r"\{\{-? ?[\w.$]+(?:, ?\w+)? ?\}\}|[$%#]?\{[\w.$]*\}"
    r"|%(?:\d+\$|\(\w+\))?(?:\.\d)?l{0,2}[sdif@](?!\w)|%\d\b"
    r"|</?(?:[biup]|br|hr|em|strong|span|div|code|\d+) ?/?>"
    r"|(?:[a-z][a-z0-9+]{1,12}://|mailto:|www\.)[!#-;=?-~]+|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
    # A colour, but no hashtag such as #decade, and no number such as #123.
    r"|#(?:(?=[a-f]*\d)(?:[\da-f]{2}){3,4}|(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{3}|([\da-f])\1\1"
    r"|([a-f]{2})\2\2|([a-f])\3([a-f])\4([a-f])\5)\b",
    re.IGNORECASE | re.ASCII,
)
# Languages differ in their other punctuation, and in how they write digits and currencies.
_NEUTRAL_MARKS = "/-–—•·*_()[]\u200d\ufe0f"


def has_nothing_to_translate(text: str) -> bool:
    """Whether it holds only space, placeholders, addresses, colours and symbols."""
    return text.isspace() if len(text) > _LONGEST else _has_no_words(text)


@lru_cache(maxsize=16)  # each engine asks about a text in turn
def _has_no_words(text: str) -> bool:
    return all(
        char.isspace() or char in _NEUTRAL_MARKS or unicodedata.category(char) in ("Sm", "So", "Sk")
        for char in _CODE.sub("", text)
    )
