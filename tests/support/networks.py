"""Small random networks, and their hypotheses as plain lists, for the kernels' plain-Python twins."""

import random
from typing import NamedTuple

from syscomb import Options, Segment
from syscomb.combiner.analysis import Analyser
from syscomb.core.profile import Engine, Profile

SEEDS = range(25)
ENGINES = {
    name: Engine(agreement=(weight,) * 4, votes=weight / 5) for name, weight in zip("abcd", (1, 2, 1.5, 1), strict=True)
}
ANALYSER = Analyser(Profile(engines=ENGINES))

# Content words that share stems and have rival forms, function words, forms of address, negations, numbers and marks.
_WORDS = "Hafen Hafens Fähre Fähren Boot Segel Anker Wind Welle Kran kleine kleiner der die und mit"
_VOCABULARY = f'{_WORDS} , , . . du Sie nicht kein 12 zwölf 7 ( ) " “ ”'.split()


class Word(NamedTuple):
    token: int
    key: int
    stem: int
    form: int
    nesting: int
    flags: int
    arc: int


def members_of(bits):
    return [index for index in range(64) if int(bits) >> index & 1]


def rough_network(seed, mode="word", length=12):
    """Four engines that each change, drop, add and move words of one German-looking text."""
    chance = random.Random(seed)
    words, outputs = chance.choices(_VOCABULARY, k=length), {}
    for name in ENGINES:
        text = list(words)
        for _ in range(chance.randint(1, 4)):
            at, new = chance.randrange(len(text)), chance.choice(_VOCABULARY)
            removed = text.pop(at)
            rival = {"der": "die", "die": "der", "kleine": "kleiner", "kleiner": "kleine"}.get(removed, new)
            text[at:at] = chance.choice([[rival], [rival], [], [removed, new]])
            if chance.random() < 0.2:
                text.insert(chance.randrange(len(text)), text.pop(chance.randrange(len(text))))
        outputs[name] = " ".join(text)
    return ANALYSER.align([Segment(outputs, options=Options(mode=mode, target_lang="de"))], "best")


def words_of(aligned, tokens):
    fields = aligned.scanned.tokens[["key", "stem", "form", "nesting", "flags"]]
    return [Word(token, *fields[token].tolist(), int(aligned.network.arc_of[token])) for token in tokens]


def hyps_of(aligned, members):
    """By index, the words of these hypotheses of the first segment, END included."""
    hyps = aligned.hyps
    return {index: words_of(aligned, range(hyps[index]["first"], hyps[index]["end"])) for index in members_of(members)}
