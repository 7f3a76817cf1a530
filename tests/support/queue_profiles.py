"""Small profiles for workers to serve, made from made-up text."""

from pathlib import Path
from typing import NamedTuple

from support.traffic import ENGINES, made_up_outputs
from syscomb.core.profile import Engine, LanguageModel, Profile, save_profile
from syscomb.models.case.training import train_case_model
from syscomb.models.lm.estimator import LmSettings, train_lm
from syscomb.models.loading import describe_file, lm_files
from syscomb.text.tokens import lm_sentences


class ProfileFiles(NamedTuple):
    plain: Path
    full: Path  # with a language model, a case model, and a length ratio that needs an offset
    models: list[Path]


def make_profiles(folder):
    text = [source for source, _ in made_up_outputs(300, ())] + ["The ferry leaves at noon."] * 5
    train_lm(lm_sentences(text), folder / "lm.arpa", LmSettings(order=3))
    train_case_model(((line, None) for line in text), folder / "case")
    plain = Profile(engines=dict.fromkeys(ENGINES, Engine()))
    lm = LanguageModel(**dict(describe_file(folder / "lm.arpa")), weight=0.1)
    # The made-up engines write about 0.9 of their source, so this ratio lies well above what they reach unaided.
    full = plain.but(
        language_models=(lm,), case_model=describe_file(folder / "case"), length_ratio=0.94, adapt_length=True
    )
    save_profile(plain, folder / "plain.json")
    save_profile(full, folder / "full.json")
    return ProfileFiles(folder / "plain.json", folder / "full.json", lm_files(full))
