"""Users' text on a terminal or in a log."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out control characters, so that text cannot move the cursor, turn a line round or forge one."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
