import pytest

from syscomb.core.profile import Profile, save_profile
from syscomb.kafka.stages.profiles import Profiles
from syscomb.kafka.wire.messages import BadRecordError


@pytest.fixture
def served(tmp_path):
    for target in "de", "pt":
        save_profile(Profile(target_lang=target), tmp_path / f"{target}.json")
    return Profiles([str(tmp_path / "de.json"), str(tmp_path / "pt.json")], lambda profile: profile)


def test_a_request_gets_its_profile_by_name_by_pair_or_by_default(served):
    assert served.named("pt").target_lang == served.named(None, {"target_lang": "pt-BR"}).target_lang == "pt"
    assert served.named(None, {"mode": "word"}).target_lang == "de"


@pytest.mark.parametrize(("name", "target"), [(None, "ja"), ("de", "pt")])
def test_the_wrong_pair_fails_the_request(served, name, target):
    with pytest.raises(BadRecordError, match=f"no profile for any language to {target}"):
        served.named(name, {"target_lang": target})


def test_the_built_in_profile_is_served_beside_any_others(served):
    assert served.pinned("167dd7969c431191") == Profile()
