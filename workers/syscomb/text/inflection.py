"""Whether a text has a glossary's term, in whatever form its grammar needs."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

import regex
import Stemmer

from syscomb.core.language_tags import bare
from syscomb.text.terms import SPACED

# A word or, in a script without spaces, one character. Katakana marks where its loanwords end.
WORDS = regex.compile(rf"{SPACED}++[+#]*+|[\p{{Katakana}}ー]++|[\p{{L}}\p{{N}}]\p{{M}}*+|\0++", regex.V1)

_STEMMERS_ALIKE = {"nb": "no", "nn": "no", "hr": "sr", "bs": "sr", "sk": "cs", "ms": "id", "gl": "pt", "af": "nl"}
_BY_SCRIPT = {"CYRILLIC": "ru", "GREEK": "el", "ARABIC": "ar", "DEVANAGARI": "hi", "TAMIL": "ta", "ARMENIAN": "hy"}
_VOWELS = "aeiouyáàâäãåæéèêëęěíìîïıóòôöõøúùûüůýąаеёиіїєоуыэюяьйъ"
_USUAL_ENDING = regex.compile(rf"[{_VOWELS}]{{1,2}}(?:ch|[lmnrstwвгмх][{_VOWELS}]?)?|[nrs]|")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_ENDING = 3  # letters that inflection may add
_LONG_ENDING = 8  # in a language that strings its endings together
_STRING_ENDINGS = ("fi", "et", "hu", "tr", "eu", "ta", "ko")
_SHORTEST_STEM = 4  # for rules that know no language
_SHORTEST_PART = 4  # of a compound
_COMPOUNDING = (None, "de", "nl", "af", "sv", "da", "no", "nb", "nn", "is", "fi", "et", "hu")
_PREFIXES = regex.compile(r"^(?:[وف]?(?:[بك]?ال|لل|[بل])|ו?[שמבכל]?ה?)")  # Arabic and Hebrew join these to a word
_VERB_ENDING = regex.compile(r"(?<=[\p{Han}\p{Katakana}ー])(?:する|\p{Hiragana})$|(?<=\p{Hangul})(?:하다|다)$")


def words_of(text: str) -> list[str]:
    return WORDS.findall(unicodedata.normalize("NFC", text))


def term_words(term: str) -> list[str]:
    """Without the ending of a Japanese or Korean verb's dictionary form."""
    return words_of(term if term.isascii() else _VERB_ENDING.sub("", term.strip()))


def language_of(tag: str | None) -> str | None:
    return tag and bare(tag)


@lru_cache(maxsize=64)
def _stemmer(language: str) -> Callable[[str], str] | None:
    try:
        return Stemmer.Stemmer(_STEMMERS_ALIKE.get(language, language), 0).stemWord
    except KeyError:
        return None


def stem(word: str, language: str | None) -> str:
    """By Snowball, of a word in lower case. Without a language, by the commonest of the word's script."""
    if word.endswith("пись"):  # or запись and подпись would pass for verbs
        word = word[:-1] + "и"
    if language and (stemmer := _stemmer(language)):
        return stemmer(word)
    script = "LATIN" if word.isascii() else unicodedata.name(word[0], "").partition(" ")[0]
    if script == "HANGUL":
        return _without_particle(word)
    stemmer = _stemmer(_BY_SCRIPT.get(script, "en"))
    return stemmer(word) if stemmer else word


def _without_particle(word: str) -> str:
    return regex.sub(r"(?<=..)들?(?:에서|에게|으로|[은는이가을를의에와과로도])?$", "", word)


def is_inflection(word: str, term: str, language: str | None) -> bool:
    """Both in lower case. A stemmer also joins derived words, as "general" and "generation", so their lengths count."""
    most = _LONG_ENDING if language in _STRING_ENDINGS or word[0] > "\u0590" else _ENDING
    if language == "en" or (language is None and word.isascii()):
        if not word.endswith(("s", "ed", "ing")) and not term.endswith(("s", "ed", "ing")):
            return word == term
        most += 1  # for a doubled letter
    return word == term or (-_ENDING <= len(word) - len(term) <= most and stem(word, language) == stem(term, language))


@lru_cache(maxsize=65536)
def _may_be_form(word: str, term: str, language: str | None) -> bool:
    """More lenient than `is_inflection`: a translation of a source with the term seldom has a look-alike by chance."""
    if is_inflection(word, term, language):
        return True
    if term[0] > "\u0590" and len(term) > 1:  # Hebrew and later scripts
        bare = _PREFIXES.sub("", term) if term.startswith("ال") else term
        root = bare[:-1] if len(bare) > 3 and bare[-1] in "ةהםןץףך" else bare
        return word.startswith(root) or (root in word and bool(_PREFIXES.fullmatch(word[: word.index(root)])))
    if language is None and any(stem(word, each) == stem(term, each) for each in ("de", "fr", "es")):
        return len(term) > _ENDING
    if language in _COMPOUNDING and len(term) >= _SHORTEST_PART and len(word) >= len(term) + _ENDING:
        if word.startswith(term) or term in word[_ENDING:][-len(term) - _ENDING :]:
            return True
    if language in _STRING_ENDINGS:
        return len(term) >= _SHORTEST_STEM and word.startswith(term) and len(word) - len(term) <= _LONG_ENDING
    root = regex.sub(rf"(?:[{_VOWELS}][йяе]|[{_VOWELS}])$", "", term)
    # Slavic nouns gain or lose a vowel before their last consonant: папка and папок, список and списка.
    roots = {term, root, regex.sub("[оеeo](?=.$)", "", root), *(root[:-1] + vowel + root[-1:] for vowel in "оеe")}
    return any(
        len(each) >= _SHORTEST_STEM and word.startswith(each) and _USUAL_ENDING.fullmatch(word, len(each))
        for each in roots
    )


def has_term(text: str, term: str, language: str | None) -> bool:
    """In any case. Only the places that have the term's first letters are looked at."""
    wanted, start = _sought(term)
    if not wanted:
        return term.strip() in text
    if f" {term} " in text:
        return True
    pieces, plain = _pieces(text)
    language, at, number, counted = language_of(language), -1, 0, 0
    while (at := plain.find(start, at + 1)) >= 0:
        number, counted = number + plain.count(" ", counted, at), at
        if _has_words(" ".join(pieces[number : number + len(wanted)]), wanted, language):
            return True
        if (at := plain.find(" ", at)) < 0:
            break
    return False


def search_work(text: str, terms: Iterable[str]) -> Iterator[int]:
    """For each term, the words that `has_term` may compare. Passing over 1,000 characters counts as one."""
    plain = _plain(text.lower())
    for wanted, start in map(_sought, terms):
        yield len(plain) // 1000 + len(wanted) * plain.count(start)


def _plain(text: str) -> str:
    """Without the marks that inflection adds or takes."""
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))


@lru_cache(maxsize=256)
def _pieces(text: str) -> tuple[list[str], str]:
    pieces = text.lower().split()
    return pieces, _plain(" ".join(pieces))


@lru_cache(maxsize=4096)
def _sought(term: str) -> tuple[tuple[str, ...], str]:
    """Its words, and letters that all its forms have."""
    words = tuple(term_words(term.lower()))
    first = _plain(words[0]).removeprefix("ال") if words else ""
    return words, first[: max(1, min(3, len(first) - 1))]


@lru_cache(maxsize=16384)
def _has_words(text: str, wanted: tuple[str, ...], language: str | None) -> bool:
    words = words_of(text)
    return any(_follows(words, start, wanted, language) for start in range(len(words)))


def _follows(words: Sequence[str], at: int, wanted: Sequence[str], language: str | None) -> bool:
    return len(words) - at >= len(wanted) and all(
        _may_be_form(word, term, language) for word, term in zip(words[at : at + len(wanted)], wanted, strict=True)
    )
