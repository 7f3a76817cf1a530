"""From target tokens back to text."""

from collections.abc import Sequence

_JOINS_LEFT = frozenset(".,;:!?%)]}-/")
_JOINS_RIGHT = frozenset("([{$£€#-/")


def detokenise(words: Sequence[str]) -> str:
    text, joins_next = [], True
    open_marks: set[str] = set()
    for at, word in enumerate(words):
        joins_left, joins_right = word in _JOINS_LEFT or word.startswith(".."), word in _JOINS_RIGHT
        if word in ('"', "'"):
            is_possessive = word == "'" and at > 0 and words[at - 1].endswith("s") and word not in open_marks
            joins_left = word in open_marks or is_possessive or at == len(words) - 1
            joins_right = not joins_left
            open_marks = open_marks | {word} if joins_right else open_marks - {word}
        text.append(word if joins_next or joins_left else " " + word)
        joins_next = joins_right
    return "".join(text)
