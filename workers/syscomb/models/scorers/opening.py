"""Chooses where models run. Each way is imported only if it is used."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from syscomb.models.scorers.contract import DEFAULT_TIMEOUT, Scorer, ScorerInfo


def open_scorer(
    models: Mapping[str, Path],
    pool: Sequence[str] = (),
    key: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    wanted: Sequence[ScorerInfo] = (),
    places: Sequence[str] = (),
) -> Scorer:
    """Load the models, given by fingerprint, or reach them at a pool's addresses; then the files need not be here.

    `wanted` are a profile's raters. `places` are the operator's `--scorer` arguments, which a pool's client ignores.
    """
    if pool:
        from syscomb.models.pool.client import PoolScorer

        return PoolScorer(models, pool, key, timeout, wanted)
    from syscomb.models.scorers.in_process import InProcessScorer
    from syscomb.models.scorers.raters import open_raters

    return InProcessScorer(models, open_raters(places, wanted), timeout)
