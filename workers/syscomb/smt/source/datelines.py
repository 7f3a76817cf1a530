"""Newswire datelines, such as 新华社北京7月26日电(记者王明), which are translated by rule."""

from collections.abc import Callable
from typing import NamedTuple

import regex

from syscomb.smt.source.names import LEXICON, as_person, romanise
from syscomb.smt.source.numbers import MONTHS, SMALL, value
from syscomb.smt.source.parses import Sentence, plain

_AGENCY = r"(?!根?据|综合)(?P<agency>本报|[\p{Han}·]{1,10}?(?:客户端|[社网报]))"
_DATED = rf"{_AGENCY}(?P<place>\p{{Han}}{{0,12}}?)(?P<month>{SMALL})月(?P<day>{SMALL})日(?:专?电|讯|消息)"
_BYLINE = r"\((?:\p{Han}{0,2}记者)?(?P<reporters>[\p{Han}、,]{0,24})\)|记者(?P<reporters>[\p{Han}、]{2,12})报道"
_DATELINE = regex.compile(rf"(?:{_DATED}|{_AGENCY}(?:快?讯|消息(?=[:(])))(?:{_BYLINE})?:?")
_OTHER_WORDS = *(f"电{second}" for second in "力影视话子信网池脑动商"), "讯问", "讯息"  # that only start like its end
_LONGEST = 40  # words


class Dateline(NamedTuple):
    agency: str
    place: str
    date: str
    reporters: list[str]

    def english(self, translate: Callable[[str], str]) -> str:
        """`translate` is asked for the place and agency that the lexicon lacks."""
        place, agency = (LEXICON.get(name) or (name and translate(name)) for name in (self.place, self.agency))
        reporters = ", ".join(as_person(name) or romanise(name) for name in self.reporters)
        reporters = " and ".join(reporters.rsplit(", ", 1))
        credit = ", ".join(
            filter(None, [agency, reporters and f"reporter{'s' * (len(self.reporters) > 1)} {reporters}"])
        )
        return " ".join(filter(None, [", ".join(filter(None, [place, self.date])), credit and f"({credit})"]))


def cut_dateline(sentence: Sentence) -> tuple[Dateline | None, Sentence]:
    """The dateline that opens a sentence, if any, and the rest of the sentence."""
    words = [plain(word) for word in sentence.words[:_LONGEST]]
    match = _DATELINE.match("".join(words))
    if not match or not 1 <= value(match["month"] or "1") <= 12 or not 1 <= value(match["day"] or "1") <= 31:
        return None, sentence
    count = size = 0
    while size < match.end():
        size, count = size + len(words[count]), count + 1
    rest = sentence.part(count, len(sentence.words))
    if size > match.end():
        if words[count - 1].endswith(_OTHER_WORDS):
            return None, sentence
        glued = words[count - 1][match.end() - size :]
        rest = sentence.part(count - 1, len(sentence.words))
        rest = rest._replace(words=(glued, *rest.words[1:]))
    date = f"{MONTHS[int(value(match['month'])) - 1]} {value(match['day'])}" if match["month"] else ""
    agency = "" if match["agency"] == "本报" else match["agency"]
    return Dateline(agency, match["place"] or "", date, _reporters(match["reporters"] or "")), rest


def _reporters(byline: str) -> list[str]:
    """The spaces between names are gone, so a run is cut where the next part starts like a name."""
    names = []
    for run in regex.split("[、,]|通讯员|实习生|记者", byline):
        while run:
            size = len(run) if len(run) <= 3 else 3 if len(run) > 4 and as_person(run[3:5]) else 2
            names.append(run[:size])
            run = run[size:]
    return names
