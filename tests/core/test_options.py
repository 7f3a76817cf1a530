import json

import pytest

from support.core_data import run_syscomb
from syscomb import Options, SyscombError
from syscomb.core.options import OPTION_SPECS, as_options
from syscomb.kafka.wire.convert import options_to_wire
from syscomb.kafka.wire.messages import decode, encode
from syscomb.project.segments import read_segments

EVERY_KIND = {"mode": "word", "required": ["quay"], "max_length": 9, "target_lang": "pt-BR"}


def test_a_dict_a_json_line_and_a_message_give_the_same_options(tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"outputs": {}, "options": EVERY_KIND}))
    (segment,) = read_segments([str(tmp_path / "in.jsonl")])
    message = decode(encode("request", {"id": "1", "options": options_to_wire(EVERY_KIND)}), "request")
    assert segment.options == as_options(message["options"]) == Options(**EVERY_KIND)


def test_a_records_own_key_is_not_taken_for_an_option(tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"outputs": {}, "mode": "word", "target_lang": "German"}))
    assert next(read_segments([str(tmp_path / "in.jsonl")])).options == Options(mode="word")


@pytest.mark.parametrize("command", ["combine", "submit"])
def test_commands_have_a_flag_for_each_option(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    flags = run_syscomb(command, "--help").stdout.split()
    assert all(spec.flag in flags for spec in OPTION_SPECS.values() if spec.flag)


@pytest.mark.parametrize(
    ("given", "cause"), [({"mood": "word"}, "no option"), ({"source_lang": "German"}, "language tag"), ("word", "dict")]
)
def test_bad_options_name_their_cause(given, cause):
    with pytest.raises(SyscombError, match=cause):
        as_options(given)
