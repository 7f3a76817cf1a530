"""Reported scores and paired significance, all by sacreBLEU."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.significance import PairedTest

from syscomb.tuning.statistics import References

METRICS = ("bleu", "chrf", "ter")
_RESAMPLES = 1000


class Score(NamedTuple):
    value: float
    p_value: float | None  # that it differs from the first system's by chance


def score_systems(
    systems: Mapping[str, Sequence[str]], references: References, metrics: Sequence[str] = METRICS
) -> tuple[dict[str, list[Score]], dict[str, str]]:
    """By metric: each system's score, and the metric's signature."""
    logging.getLogger("sacrebleu").setLevel(logging.ERROR)
    columns = [list(column) for column in zip(*references.texts, strict=True)]
    unspaced = references.tokenize in ("zh", "char")
    makers = {
        "bleu": lambda: BLEU(tokenize=references.tokenize, force=True, references=columns),
        "chrf": lambda: CHRF(references=columns),
        "ter": lambda: TER(normalized=unspaced, asian_support=unspaced, references=columns),
    }
    chosen = {name: makers[name]() for name in metrics}
    signatures, table = PairedTest(list(systems.items()), chosen, None, test_type="bs", n_samples=_RESAMPLES)()
    results: dict[str, Any] = {name: column for name, column in table.items() if name != "System"}
    scores = {name: [Score(float(each.score), each.p_value) for each in column] for name, column in results.items()}
    return scores, {name: str(signature) for name, signature in signatures.items()}
