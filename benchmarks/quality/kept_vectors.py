"""Keeps an encoder's vectors on disk, since encoding the rated suites takes a core half an hour."""

import math
import sqlite3
from argparse import ArgumentParser
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from syscomb.models.scorers.contract import Scorer, ScorerInfo
from syscomb.models.scorers.encoder import SentenceEncoder, hub_folder
from syscomb.models.scorers.in_process import InProcessScorer
from syscomb.models.scorers.rating_queue import RatingQueue
from syscomb.models.scorers.similarity import Similarity


class KeptVectors:
    """Stands in for a `SentenceEncoder`, which it loads only for a text that it has not seen."""

    def __init__(self, model: str, folder: Path) -> None:
        self._model = model
        folder.mkdir(parents=True, exist_ok=True)
        self._store = sqlite3.connect(folder / f"{Path(model).name}.sqlite", timeout=60, check_same_thread=False)
        self._store.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")

    @cached_property
    def _encoder(self) -> SentenceEncoder:
        return SentenceEncoder(hub_folder(self._model, download=True))

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        if new := [text for text in dict.fromkeys(texts) if not self._read(text)]:
            vectors = [vector.tobytes() for vector in self._encoder(new)]
            with self._store:
                self._store.executemany("REPLACE INTO vectors VALUES (?, ?)", zip(new, vectors, strict=True))
        return np.array([np.frombuffer(self._read(text)[0], np.float32) for text in texts])

    def _read(self, text: str) -> tuple[bytes]:
        return self._store.execute("SELECT vector FROM vectors WHERE text = ?", [text]).fetchone()


def add_encoder_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--encoder", metavar="OWNER/NAME", help="a sentence encoder on the hub")
    parser.add_argument("--vectors", type=Path, default=Path("vectors"), help="keep its vectors in this folder")


def kept_encoder(model: str, folder: Path) -> tuple[Scorer, list[ScorerInfo]]:
    """As `open_for_tuning` gives them."""
    scorer = InProcessScorer({}, [RatingQueue(Similarity(model, "0" * 16, KeptVectors(model, folder)))], math.inf)
    return scorer, scorer.raters()
