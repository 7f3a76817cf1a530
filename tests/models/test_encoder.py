"""What an encoder's folder may hold, and real models: `pytest -m downloads`, with the `neural` extra."""

import json
import shutil

import numpy as np
import pytest

from support.lm import running_pool
from syscomb import Combiner, Segment, SyscombError
from syscomb.core.profile import Profile
from syscomb.models.loading import open_for_tuning
from syscomb.models.scorers.encoder import SentenceEncoder, encoder_fingerprint, hub_folder
from syscomb.tuning.by_scorer import tune_by_scorers
from syscomb.tuning.tuner import with_engines

MINI = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SOURCE = "Das Wasser im Hafen ist heute sehr kalt."
COLD, HOT = "The water in the harbour is very cold today.", "The water in the harbour is very hot today."


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / "model.safetensors").write_bytes(b"weights")
    (tmp_path / "1_Pooling/config.json").write_text('{"pooling_mode_mean_tokens": true}')
    (tmp_path / "modules.json").write_text('[{"type": "sentence_transformers.models.Pooling", "path": "1_Pooling"}]')
    return tmp_path


def test_the_fingerprint_follows_the_weights_and_the_pooling(folder):
    seen = [encoder_fingerprint(folder)]
    for name, text in ("model.safetensors", "other"), ("1_Pooling/config.json", '{"pooling_mode_cls_token": true}'):
        (folder / name).write_text(text)
        seen.append(encoder_fingerprint(folder))
    (folder / "README.md").write_text("A model.")
    assert len(set(seen)) == 3 and encoder_fingerprint(folder) == seen[-1]


def test_pickled_weights_are_refused(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(SyscombError, match="can run code"):
        open_for_tuning(Profile(), (), None, [str(folder)])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("modules.json", '[{"type": "custom_st.Transformer", "path": ""}]', "whose code is not run"),
        ("modules.json", "[1]", "is damaged"),
        ("modules.json", "{", "cannot be read"),
        ("1_Pooling/config.json", '{"pooling_mode_max_tokens": true}', "neither the mean nor"),
        ("1_Pooling/config.json", "[]", "cannot be read"),
    ],
)
def test_a_model_that_needs_more_is_refused(folder, name, text, message):
    (folder / name).write_text(text)
    with pytest.raises(SyscombError, match=message):
        open_for_tuning(Profile(), (), None, [str(folder)])


@pytest.mark.downloads
@pytest.mark.parametrize("model", [MINI, "sentence-transformers/LaBSE"])
def test_a_real_encoder_tells_an_antonym_even_at_the_end_of_a_long_text(model):
    encoder = SentenceEncoder(hub_folder(model, download=True))
    source, cold, hot, long_cold, long_hot = encoder(
        [SOURCE, COLD, HOT, *(f"{'Tide. ' * 150}{end}" for end in (COLD, HOT))]
    )
    assert source @ cold > max(source @ hot, 0.85) and source @ long_cold > source @ long_hot
    assert np.allclose(encoder([COLD])[0], cold, atol=1e-5)


@pytest.mark.downloads
def test_a_real_encoder_decides_in_this_process_and_in_a_pool():
    segments = [Segment({"a": COLD, "b": HOT}, SOURCE), Segment({"a": COLD, "b": HOT}, SOURCE.replace("kalt", "heiß"))]
    profile = tune_by_scorers(
        with_engines(Profile(), segments), segments, *open_for_tuning(Profile(), (), None, [MINI])
    )
    assert [result.text for result in Combiner(profile).combine_all(segments)] == [COLD, HOT]
    with running_pool("--scorer", MINI) as pool, Combiner(profile, lm_pool=[pool.address]) as combiner:
        assert [result.text for result in combiner.combine_all(segments)] == [COLD, HOT]


@pytest.mark.downloads
def test_a_models_own_code_is_not_run(tmp_path):
    for path in hub_folder(MINI, download=True).iterdir():
        (tmp_path / path.name).symlink_to(path) if path.name != "config.json" else shutil.copy(path, tmp_path)
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (tmp_path / "config.json").write_text(json.dumps(json.loads((tmp_path / "config.json").read_text()) | own))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(SyscombError, match="does not load as a sentence encoder"):
        SentenceEncoder(tmp_path)
    assert not (tmp_path / "ran").exists()
