import json
from pathlib import Path

import pytest

from syscomb import Combiner, Options, SyscombError
from syscomb.core.profile import Profile, load_profile, profile_bytes, profile_for_pair, save_profile

GOLDEN = Path(__file__).parents[1] / "golden"


def test_the_built_in_profile_keeps_its_hash():
    assert Profile().hash == "167dd7969c431191"


@pytest.mark.parametrize(
    ("name", "stored_hash"), [("profile-v1.json", "c5068611061e4f82"), ("profile-v1-scorers.json", "4d0aeacd4a2d4cd4")]
)
def test_a_stored_profile_keeps_its_hash_also_when_saved_again(name, stored_hash, tmp_path):
    save_profile(profile := load_profile(GOLDEN / name), tmp_path / name)
    assert profile.hash == load_profile(tmp_path / name).hash == stored_hash


def test_a_language_models_part_in_the_search_counts_once_it_is_set():
    def hash_with(**fields):
        return Profile(language_models=[{"path": "news.arpa", "fingerprint": "0f3a", **fields}]).hash

    assert hash_with(in_search=False) == "fded3cb47c6b0cdb" != hash_with(in_search=True)


def test_a_language_counts_once_it_is_set():
    profile = Profile(target_lang="pt_br")
    assert profile.hash != Profile().hash
    assert json.loads(profile_bytes(profile, Path()))["target_lang"] == "pt-BR"


SERVED = [
    Profile(source_lang=source, target_lang=target)
    for source, target in [("de", "en"), ("en", "pt"), ("en", "pt-PT"), ("en", "zh-Hant")]
]


@pytest.mark.parametrize(
    ("source", "target", "place"),
    [(None, None, 0), ("en", "pt-BR", 1), ("en-GB", "pt-PT", 2), (None, "pt", 1), ("en", "zh", 3), ("de", None, 0)],
)
def test_a_request_picks_the_profile_of_its_pair(source, target, place):
    assert profile_for_pair(SERVED, Options(source_lang=source, target_lang=target)) is SERVED[place]


def test_a_profile_without_a_pair_is_the_last_resort():
    served = [Profile(), *SERVED]
    assert profile_for_pair(served, Options(target_lang="pt-BR")) is SERVED[1]
    assert profile_for_pair(served, Options(target_lang="ja")) is served[0]


@pytest.mark.parametrize("target", ["fr", "zh-Hans"])
def test_the_wrong_pair_is_an_error(target):
    with pytest.raises(SyscombError, match=f"no profile for en to {target}, only for"):
        profile_for_pair(SERVED, Options(source_lang="en", target_lang=target))
    with pytest.raises(SyscombError, match="only for en to zh-Hant"):
        Combiner(SERVED[3]).combine(["Oui."], target_lang=target)
