"""An ICU message is written only if each of its branches has a translation."""

import json
import re

import pytest

from support.catalogues import save, shout, translated

MESSAGE = "{who, select, crew {Welcome aboard} other {Mind the gap}}"


@pytest.mark.parametrize("blank", ["Welcome aboard", "Mind the gap"])
def test_a_message_with_a_blank_branch_is_not_written(tmp_path, blank):
    path = save(tmp_path, "en.json", json.dumps({"greeting": MESSAGE, "tide": "Low tide"}))
    assert re.findall(r"{([A-Z ]+)}", json.loads(translated(path))["greeting"]) == ["WELCOME ABOARD", "MIND THE GAP"]
    written = json.loads(translated(path, engine=lambda text: "" if text == blank else shout(text)))
    assert written["tide"] == "LOW TIDE"
    assert written == json.loads(translated(path, engine=lambda text: shout(text) if text == "Low tide" else ""))
