"""What `syscomb tune` says of its work."""

import math
from typing import TYPE_CHECKING

from syscomb.cli.console import note

if TYPE_CHECKING:
    from syscomb.core.profile import Profile
    from syscomb.tuning.scorer_weights import ScorerTrial
    from syscomb.tuning.tuner import Gain


def note_weights(profile: "Profile") -> None:
    total = sum(engine.agreement[0] for engine in profile.engines.values())
    weights = {name: engine.agreement[0] / total for name, engine in profile.engines.items()}
    note(
        "Weights: "
        + ", ".join(f"{name} {weight:.0%}" if weight else f"{name} dropped" for name, weight in weights.items())
    )


def note_gain(gain: "Gain", metric: str, digits: int = 2) -> None:
    if math.isnan(gain.low):
        note("Too few of the texts that the profile selects are rated to validate it; rate more lines.")
        return
    scores = ", ".join(f"{kind} {score:.{digits}f}" for kind, score in gain.validated.items())
    note(f"Cross-validated {metric}: {scores}")
    note(
        f"Chose {gain.chosen}. Expected gain: {gain.mean:+.{digits}f} {metric} over {gain.best_engine} "
        f"(95% interval {gain.low:+.{digits}f} to {gain.high:+.{digits}f})."
    )


def note_trial(trial: "ScorerTrial", metric: str) -> None:
    gain = f"{trial.gain:+.2f} {metric} (95% interval {trial.low:+.2f} to {trial.high:+.2f})"
    note(f"{trial.name} adds {gain}." if trial.helps else f"Dropped {trial.name}, which does not help: {gain}.")
