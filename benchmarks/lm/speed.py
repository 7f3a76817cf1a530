"""Segments per CPU second with a language model in a pool, the pool's time included, against fastchrf MBR.

syscomb lm train DATA/english/news.txt.gz -o news.arpa
python -m benchmarks.lm.speed DATA news.arpa [SUITE...]
"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.suites import PEER_ENGINES, cpu_seconds, fastchrf_mbr, load_half
from support.lm import running_pool
from syscomb import Combiner
from syscomb.core.profile import LanguageModel, Profile
from syscomb.models.scorers.contract import fingerprint

ENGLISH_SUITES = "wmt10-fr-en", "wmt10-de-en", "wmt21-zh-en", "wmt22-zh-en", "wmt22-de-en", "wmt22-ja-en"
REPEATS = 3


def seconds_with(pool) -> float:
    family = pool.process, *pool.process.children()
    return time.process_time() + sum(sum(process.cpu_times()[:2]) for process in family)


def measure(suite: Path, profile: Profile, pool) -> None:
    half = load_half(suite / "test").only(load_half(suite / "tune").ranked_engines()[:PEER_ENGINES])
    segments = half.segments()
    spent = []
    with Combiner(profile, lm_pool=[pool.address]) as combiner:
        for _ in range(REPEATS):
            start = seconds_with(pool)
            list(combiner.combine_all(segments))
            spent.append(seconds_with(pool) - start)
    own, peer = len(segments) / min(spent), len(segments) / cpu_seconds(lambda: fastchrf_mbr(half), REPEATS)
    print(f"{suite.name}: {own:,.0f} against fastchrf's {peer:,.0f}, {own / peer:.2f} times")


def main(data: Path, model: Path, suites: Sequence[str]) -> None:
    # The work does not depend on the weight, so nothing is tuned.
    profile = Profile(language_models=(LanguageModel(path=model, fingerprint=fingerprint(model), weight=0.05),))
    with running_pool(model, "--processes", 1) as pool:
        for name in suites:
            measure(data / "suites" / name, profile, pool)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or ENGLISH_SUITES)
