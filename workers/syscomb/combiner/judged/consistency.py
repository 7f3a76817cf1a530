"""What a detour must not change, since the judge read each text whole and cannot see harm between sentences."""

import re
from collections.abc import Callable
from typing import NamedTuple

from syscomb.combiner.judged.detours import Detour, Stretch
from syscomb.combiner.judged.drafts import marked_words
from syscomb.text.inflection import words_of
from syscomb.text.keywords import keywords
from syscomb.text.languages import Language, script_variant
from syscomb.text.quotes import quote_styles
from syscomb.text.styles import MIXED, address_in, has_two_scripts

_NEXT_SENTENCE = re.compile(r"[^.!?。！？]*")
_SHORT = 5  # letters of a stem; such words are seldom terms, and good prose varies them


class Change(NamedTuple):
    detour: Detour
    before: str  # the text without it
    after: str
    language: Language | None

    @property
    def marked(self) -> str:
        """The words that it is there to replace."""
        return " ".join(marked_words(self.detour.left.whole.draft.text, error) for error in self.detour.avoided)


def mixes_address(change: Change) -> bool:
    known = change.language
    return bool(known and address_in(change.after, known) == MIXED != address_in(change.before, known))


def mixes_scripts(change: Change) -> bool:
    if not change.language or not has_two_scripts(change.language):
        return False
    return len({script_variant(change.before), script_variant(change.detour.taken.text)} - {None}) > 1


def mixes_quotes(change: Change) -> bool:
    return quote_styles(change.after) == () and quote_styles(change.before) != ()


def splits_term(change: Change) -> bool:
    """Each text repeats a word of its own, in the stretch and outside it: two names for one thing."""

    def own_terms(stretch: Stretch, other: Stretch) -> set[str]:
        (start, end), text = stretch.span, stretch.whole.draft.text
        repeated = _keywords(stretch.text, change) & _keywords(f"{text[:start]} {text[end:]}", change)
        return repeated - _keywords(other.whole.draft.text, change)

    left, taken, _ = change.detour
    return bool(own_terms(left, taken) - _keywords(change.marked, change) and own_terms(taken, left))


def changes_pronoun(change: Change) -> bool:
    """The texts differ in gender or number, in the stretch or in the sentence that may refer back to it."""
    left, taken, _ = change.detour
    if _classes(change.marked, change):  # the pronoun is what is wrong
        return False
    following = [_NEXT_SENTENCE.findall(each.whole.draft.text[each.span[1] :])[0] for each in (left, taken)]
    for texts in [following] + [[left.text, taken.text]] * bool(left.first):
        own, its = (_classes(text, change) for text in texts)
        if own - its and its - own:
            return True
    return False


CONSISTENCY_RULES: dict[str, Callable[[Change], bool]] = {
    "address": mixes_address,
    "script": mixes_scripts,
    "quotes": mixes_quotes,
    "term": splits_term,
    "pronoun": changes_pronoun,
}


def _keywords(text: str, change: Change) -> set[str]:
    return {word for word in keywords(text, change.language) if len(word) >= _SHORT or not word.isascii()}


def _classes(text: str, change: Change) -> set[str]:
    words = set(words_of(text.lower()))
    agreement = change.language.agreement if change.language else {}
    return {name for name, forms in agreement.items() if not words.isdisjoint(forms)}
