"""Restores case with a log-linear conditional Markov model, a cased language model and the engines' votes."""

import os
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

import msgpack
import numpy as np

from syscomb.core.errors import SyscombError
from syscomb.jit import Array
from syscomb.models.case.features import Attributes, CaseLexicon
from syscomb.models.case.options import CaseOptions, free_options, voted_options, voted_spellings
from syscomb.models.case.pieces import (
    LOWER,
    MAX_TOKEN_CHARACTERS,
    TAGS,
    TITLE,
    Pieces,
    has_case,
    is_fixed,
    source_words,
    split_token,
    word_of,
)
from syscomb.models.case.search import Trial, choose_tags
from syscomb.models.scorers.contract import Scorer
from syscomb.text.tokens import Token, lm_sentences, tokenize

_MAGIC, _VERSION = b"syscomb case model ", b"1\n"  # then zlib-compressed msgpack
_LM_CONTEXT = 4  # tokens on either side that a 5-gram reaches


class CaseInput(NamedTuple):
    """One sentence. A token's votes are each spelling's share of the engines that case their text, if any do."""

    tokens: Sequence[Token]
    votes: Sequence[Mapping[str, float]] = ()
    source: str | None = None


class _Slot(NamedTuple):
    """A piece that has a case to choose."""

    tokens: list[str]  # its sentence, as spelled so far
    token: int
    start: int  # in the token
    options: CaseOptions

    def respelled(self, text: str, tag: int) -> str:
        spelling = self.options.spellings[tag] or ""
        return text[: self.start] + spelling + text[self.start + len(spelling) :]


@dataclass(frozen=True, eq=False)
class CaseModel:
    lexicon: CaseLexicon
    weights: Array  # [hashed features, TAGS] float16
    title_headlines: bool  # whether the headline rule is on
    minor_words: frozenset[str]  # which that rule leaves in lower case
    lm_path: Path
    lm_fingerprint: str

    def restore(self, sentences: Sequence[CaseInput], scorer: Scorer | None) -> list[list[str]]:
        """Each sentence's tokens, changed in case only. A sentence's result does not depend on the others."""
        results = []
        pieces = Pieces()
        slots: list[_Slot] = []
        headlines: list[int] = []  # slots
        for tokens, votes, source in sentences:
            shares = list(map(voted_spellings, tokens, votes or [{}] * len(tokens)))
            spelled = [next(iter(voted), token.text) for token, voted in zip(tokens, shares, strict=True)]
            results.append(spelled)
            if any(len(voted) != 1 for voted in shares):
                pieces.add(tokens, source)
                start = len(slots)
                slots += self._slots(tokens, shares, source_words(source), spelled)
                if self.title_headlines and pieces.headlines[-1] and not any(votes):
                    headlines += range(start, len(slots))
        if slots:
            scores, first = self._scores(pieces)
            scores += np.array([slot.options.biases for slot in slots])[:, None, :]
            tags = choose_tags(scores, first, partial(self._lm_scores, scorer, slots) if scorer else None)
            for at in headlines:
                if tags[at] == LOWER and self._is_major(slots[at]):
                    tags[at] = TITLE
            _spell(slots, tags)
        return results

    def _slots(
        self, tokens: Sequence[Token], shares: Sequence[Mapping[str, float]], source: dict[str, str], spelled: list[str]
    ) -> Iterator[_Slot]:
        for index, (token, voted) in enumerate(zip(tokens, shares, strict=True)):
            start = 0
            for piece in () if is_fixed(token) else split_token(token.text):
                if has_case(word := word_of(piece)):
                    if voted:
                        options = voted_options(voted, slice(start, start + len(piece)), piece)
                    else:
                        options = free_options(word, self.lexicon.mixed.get(word), source.get(word))
                    yield _Slot(spelled, index, start, options)
                start += len(piece)

    def _scores(self, pieces: Pieces) -> tuple[Array, Array]:
        """Log probabilities [slots, previous tag, tag], and which slots start a sentence."""
        attributes = Attributes(pieces)
        habits, classes = np.array(list(map(self.lexicon.describe, attributes.words)), np.uint8)[attributes.ids].T
        attributes.look_up(habits, classes, self.lexicon.cues)
        positions, size = attributes.cased, len(self.weights)
        plain = np.zeros((len(positions), TAGS))
        for rows in attributes.features(positions, size):
            plain += self.weights.take(rows, axis=0)
        scores = np.repeat(plain[:, None, :], TAGS, axis=1)
        for rows in attributes.chained_features(positions, np.arange(TAGS)[None, :], size):
            scores += self.weights.take(rows, axis=0)
        scores -= np.log(np.exp(scores).sum(axis=2, keepdims=True))
        return scores, np.diff(attributes.sentences[positions], prepend=-1) > 0

    def _lm_scores(self, scorer: Scorer, slots: list[_Slot], tags: list[int], trials: list[Trial]) -> Array:
        """Only the words within the model's reach of a trial are sent: the rest is the same for its rivals."""
        _spell(slots, tags)
        windows = []
        for span, choice in trials:
            offset = max(0, slots[span[0]].token - _LM_CONTEXT)
            window = slots[span[0]].tokens[offset : slots[span[-1]].token + _LM_CONTEXT + 1]
            for slot, tag in zip(slots[span.start : span.stop], choice, strict=True):
                window[slot.token - offset] = slot.respelled(window[slot.token - offset], tag)
            windows.append(" ".join(text[:MAX_TOKEN_CHARACTERS] for text in window))
        return scorer.score(self.lm_fingerprint, lm_sentences(windows, cased=True))[:, 0]

    def _is_major(self, slot: _Slot) -> bool:
        """Whether a headline gives the piece a capital: not in "of", nor after an apostrophe or a digit."""
        word, title = slot.options.spellings[LOWER : TITLE + 1]
        before = slot.tokens[slot.token][: slot.start]
        return bool(title) and word not in self.minor_words and before[-1:] in ("", "-")


def _spell(slots: Sequence[_Slot], tags: Sequence[int]) -> None:
    for slot, tag in zip(slots, tags, strict=True):
        slot.tokens[slot.token] = slot.respelled(slot.tokens[slot.token], tag)


def write_case_model(model: CaseModel, stream: IO[bytes], folder: Path) -> None:
    """The language model's path is stored relative to `folder`, where the file will be."""
    fields = {
        "words": list(model.lexicon.words),
        "habits": model.lexicon.habits.tobytes(),
        "classes": model.lexicon.classes.tobytes(),
        "letters": model.lexicon.letters.astype("<f2").tobytes(),
        "mixed": model.lexicon.mixed,
        "cues": model.lexicon.cues,
        "weights": model.weights.astype("<f2").tobytes(),
        "title_headlines": model.title_headlines,
        "minor_words": sorted(model.minor_words),
        "lm_path": os.fsencode(os.path.relpath(model.lm_path, folder)),
        "lm_fingerprint": model.lm_fingerprint,
    }
    stream.write(_MAGIC + _VERSION + zlib.compress(msgpack.packb(fields)))


def load_case_model(path: Path) -> CaseModel:
    try:
        with path.open("rb") as stream:
            if stream.read(len(_MAGIC)) != _MAGIC:
                raise SyscombError(f"{path}: is not a case model; make one with `syscomb case train`")
            if stream.read(len(_VERSION)) != _VERSION:
                raise SyscombError(
                    f"{path}: is a case model of a later version, or was copied as text; upgrade syscomb"
                )
            fields = msgpack.unpackb(zlib.decompress(stream.read()))
        words = {word: index for index, word in enumerate(fields["words"])}
        habits, classes = (np.frombuffer(fields[name], np.uint8).reshape(len(words)) for name in ("habits", "classes"))
        return CaseModel(
            CaseLexicon(
                words, habits, classes, np.frombuffer(fields["letters"], "<f2"), fields["mixed"], fields["cues"]
            ),
            np.frombuffer(fields["weights"], "<f2").reshape(-1, TAGS),
            fields["title_headlines"],
            frozenset(fields["minor_words"]),
            (path.resolve().parent / os.fsdecode(fields["lm_path"])).resolve(),
            fields["lm_fingerprint"],
        )
    except OSError as error:
        raise SyscombError(f"{path}: cannot be read ({error.strerror}); check the path") from None
    except (zlib.error, ValueError, KeyError, TypeError):
        raise SyscombError(f"{path}: the case model is damaged or cut short; copy or train it again") from None


def restore_texts(
    model: CaseModel, texts: Sequence[str], sources: Sequence[str | None], scorer: Scorer | None
) -> list[str]:
    """Restore whole lines, with no votes. Nothing changes but the case of words that are in lower case."""
    tokenised = tokenize(texts)
    inputs = [CaseInput(tokens, source=source) for tokens, source in zip(tokenised, sources, strict=True)]
    restored = []
    for text, tokens, spelled in zip(texts, tokenised, model.restore(inputs, scorer), strict=True):
        characters = list(text)
        for token, spelling in zip(tokens, spelled, strict=True):
            characters[token.start : token.end] = spelling
        restored.append("".join(characters))
    return restored
