"""Opens the models that a profile names."""

from collections.abc import Sequence
from pathlib import Path

from syscomb.core.errors import SyscombError
from syscomb.core.profile import ModelFile, Profile
from syscomb.models.files import open_case_model
from syscomb.models.scorers.contract import DEFAULT_TIMEOUT, Scorer, ScorerInfo, fingerprint
from syscomb.models.scorers.opening import open_scorer


def describe_file(path: Path) -> ModelFile:
    return ModelFile(path=path.absolute(), fingerprint=fingerprint(path))


def _lms(profile: Profile) -> dict[str, Path]:
    lms = {model.fingerprint: model.path for model in profile.language_models}
    if profile.case_model:
        case_model = open_case_model(profile.case_model)
        lms[case_model.lm_fingerprint] = case_model.lm_path
    return lms


def lm_files(profile: Profile) -> list[Path]:
    """What a pool must serve for this profile."""
    return list(_lms(profile).values())


def open_models(
    profile: Profile,
    lm_pool: Sequence[str] = (),
    lm_key: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    scorers: Sequence[str] = (),
) -> Scorer | None:
    """`scorers` are the operator's `--scorer` arguments."""
    lms, wanted = _lms(profile), [ScorerInfo(each.name, each.fingerprint, ()) for each in profile.scorers]
    return open_scorer(lms, lm_pool, lm_key, timeout, wanted, scorers if wanted else ()) if lms or wanted else None


def open_for_tuning(
    base: Profile, lm_pool: Sequence[str], lm_key: str | None, scorers: Sequence[str]
) -> tuple[Scorer | None, list[ScorerInfo]]:
    """The profile's models, and the scorers that are to be tried. A pool's are known by their names."""
    if not scorers:
        return open_models(base, lm_pool, lm_key), []
    from syscomb.models.scorers.raters import name_of

    scorer, names = open_scorer(_lms(base), lm_pool, lm_key, places=scorers), list(map(name_of, scorers))
    plates = {plate.name: plate for plate in scorer.raters()}
    for name in names:
        if names.count(name) > 1:
            raise SyscombError(f"two scorers are named {name}; tell them apart with --scorer NAME=WHERE")
        if name not in plates:
            raise SyscombError(f"the pool holds no scorer named {name}; give it to `syscomb lm serve` as --scorer")
    return scorer, [plates[name] for name in names]
