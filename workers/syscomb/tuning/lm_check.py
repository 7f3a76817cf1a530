"""Notices a language model that was trained on text tokenised in another way."""

from collections.abc import Iterator, Sequence

from syscomb.core.profile import Profile
from syscomb.core.records import Segment, first_text
from syscomb.models.scorers.contract import Scorer
from syscomb.text.tokens import lm_sentences

_MOST_UNKNOWN = 0.05  # a model of a few million words of the right kind lacks about 2% of the tokens


def vocabulary_warnings(profile: Profile, segments: Sequence[Segment], scorer: Scorer | None) -> Iterator[str]:
    for model in profile.language_models:
        assert scorer
        sentences = lm_sentences([first_text(output) for segment in segments for output in segment.outputs.values()])
        tokens = sum(len(sentence.split()) for sentence in sentences)
        unknown = scorer.score(model.fingerprint, sentences)[:, 1].sum() / max(tokens, 1)
        if unknown > _MOST_UNKNOWN:
            yield (
                f"{model.path}: {unknown:.0%} of the outputs' tokens are unknown to this model; it must be of their "
                "language, lower-cased, and tokenised as `syscomb lm tokenize` does"
            )
