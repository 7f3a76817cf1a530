"""Trains a case model and its cased language model, in one pass over the text."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from syscomb.core.batches import batches
from syscomb.core.errors import SyscombError
from syscomb.core.files import write_atomically
from syscomb.jit import Array
from syscomb.models.case.features import Attributes
from syscomb.models.case.lexicon import is_plainly_lower, learn_lexicon
from syscomb.models.case.model import CaseModel, write_case_model
from syscomb.models.case.pieces import LOWER, TAGS, Pieces, has_case, is_headline, tag_of, word_of
from syscomb.models.lm.estimator import LmSettings, Report, train_lm
from syscomb.models.scorers.contract import fingerprint
from syscomb.models.scorers.kenlm_files import load_model
from syscomb.text.tokens import Token, lm_sentences, tokenize

_BATCH_CHARACTERS = 16_000
_MAX_PIECES = 20_000_000  # for the classifier; the language model reads on to the end
_LM_SETTINGS = LmSettings(order=5, cutoffs=(0, 0, 1), memory=1 << 30)
_MAX_WEIGHTS = 1 << 21
_EASY_SAMPLING = 8  # one in so many of the plainest examples is kept, once there are plenty
_PLENTY = 100_000
_INVERSE_PENALTY = 0.2
_EPOCHS = 6
_MINOR_RANK, _MINOR_LETTERS = 60, 3  # words this common and this short stay lower case in a headline


class _Sample:
    """The sentences that the classifier learns from. Those in capitals or in Title Case would mislead it."""

    def __init__(self) -> None:
        self.pieces = Pieces()
        self.headlines = self.title_headlines = 0
        self.in_titles: Counter[str] = Counter()  # the tokens of Title Case headlines, after the first

    def collect(self, pairs: Iterable[tuple[str, str | None]]) -> Iterator[list[str]]:
        """Yields the texts in batches, as it reads them."""
        for batch in batches(pairs, lambda pair: (len(pair[0]) + 1) / _BATCH_CHARACTERS):
            texts = [text for text, _ in batch]
            if len(self.pieces.ids) < _MAX_PIECES:
                for (text, source), tokens in zip(batch, tokenize(texts), strict=True):
                    self._add(text, tokens, source)
            yield texts
        if not any(piece != piece.lower() for piece in self.pieces.spellings):
            raise SyscombError(
                "the training text has no sentences with both capitals and small letters; give cased text"
            )

    def _add(self, text: str, tokens: Sequence[Token], source: str | None) -> None:
        if not tokens or text.isupper():
            return
        if is_headline(tokens, source):
            self.headlines += 1
            major = [token.text for token in tokens if len(token.text) > _MINOR_LETTERS + 1 and token.text.isalpha()]
            if len(major) > 1 and not any(map(str.islower, major)):
                self.title_headlines += 1
                self.in_titles.update(token.text for token in tokens[1:])
                return
        self.pieces.add(tokens, source)


def train_case_model(
    pairs: Iterable[tuple[str, str | None]],
    output: Path,
    *,
    lm: Path | None = None,
    title_headlines: bool | None = None,
    report: Report = lambda *_: None,
) -> CaseModel:
    """Learn from cased sentences, each with its source or None.

    Without `lm`, a language model is trained too, and written beside the output with ".arpa" added to its name.
    Without `title_headlines`, the headline rule is on if most headlines of the text are in Title Case.
    """
    if output.name in ("", "-") or (output.exists() and not output.is_file()):
        raise SyscombError(f"{output}: a case model has to be a plain file; choose another path")
    sample = _Sample()
    collected = sample.collect(pairs)
    folder = output.resolve().parent
    # A new language model waits in `drafts`, so that an interrupted run leaves an earlier pair of files whole.
    with write_atomically(output) as stream, TemporaryDirectory(prefix=".", dir=folder) as drafts:
        draft = Path(drafts, f"{output.name}.arpa")
        if lm:
            lm_fingerprint = fingerprint(lm)
            load_model(lm)  # a faulty one should fail now, not after training
            for _ in collected:
                report("Reading lines", len(sample.pieces.sources), None)
        else:
            sentences = (sentence for texts in collected for sentence in lm_sentences(texts, cased=True))
            train_lm(sentences, draft, _LM_SETTINGS, report)
            lm_fingerprint = fingerprint(draft)
        report("Learning the lexicon", 0, None)
        attributes, tags = Attributes(sample.pieces), _tags(sample.pieces)
        lexicon = learn_lexicon(sample.pieces, attributes, tags)
        report("Fitting the classifier", 0, None)
        if title_headlines is None:
            title_headlines = 2 * sample.title_headlines > sample.headlines
        weights = _fit(attributes, tags)
        lm_path = lm.resolve() if lm else draft.replace(folder / draft.name)
        minor_words = _minor_words(attributes, sample.in_titles)
        model = CaseModel(lexicon, weights, title_headlines, minor_words, lm_path, lm_fingerprint)
        write_case_model(model, stream, folder)
    return model


def _tags(pieces: Pieces) -> Array:
    tags = [tag_of(piece) if has_case(word_of(piece)) else LOWER for piece in pieces.spellings]
    return np.array(tags, np.int8)[np.asarray(pieces.ids)]


def _minor_words(attributes: Attributes, in_titles: Counter[str]) -> frozenset[str]:
    """The short common words, but for those that the text's own Title Case headlines mostly capitalise."""
    ranked = np.argsort(-np.bincount(attributes.ids[attributes.cased]), kind="stable")[:_MINOR_RANK]
    short = (word for index in ranked if len(word := attributes.words[index]) <= _MINOR_LETTERS and has_case(word))
    return frozenset(word for word in short if in_titles[word] >= in_titles[word.title()])


def _fit(attributes: Attributes, tags: Array) -> Array:
    """[weights, TAGS] of a multinomial logistic regression."""
    positions = attributes.cased
    previous = np.roll(tags[positions], 1)
    previous[np.diff(attributes.sentences[positions], prepend=-1) > 0] = LOWER
    if len(positions) > _PLENTY:
        # The choice looks at features only, so it leaves the probabilities of the tags as they are.
        easy = is_plainly_lower(attributes.values["habit"]) & (attributes.values["opens"] == 0)
        kept = ~easy[positions] | (previous != LOWER) | (np.arange(len(positions)) % _EASY_SAMPLING == 0)
        positions, previous = positions[kept], previous[kept]
    size = min(_MAX_WEIGHTS, 16 << len(positions).bit_length())
    columns = np.column_stack(
        [*attributes.features(positions, size), *attributes.chained_features(positions, previous[:, None], size)]
    )
    # An example of each tag with no features makes sure that the learner knows all four.
    starts = np.minimum(np.arange(len(positions) + TAGS + 1), len(positions)).astype(np.int32) * columns.shape[1]
    examples = sparse.csr_array((np.ones(columns.size, np.float32), columns.ravel(), starts), (len(starts) - 1, size))
    learner = LogisticRegression(
        C=_INVERSE_PENALTY, solver="saga", fit_intercept=False, max_iter=_EPOCHS, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # stopping early is meant
        learner.fit(examples, np.concatenate([tags[positions], np.arange(TAGS)]))
    return np.ascontiguousarray(learner.coef_.T, np.float16)
