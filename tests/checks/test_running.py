import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.checks import findings
from syscomb.checks import CERTAIN, COSMETIC, LIKELY, check_batch, check_text
from syscomb.checks.listing import CHECKS
from syscomb.text.scanner import scan

WORDS = """
the and is not der und nicht la de que Boot boat boats sluggish zpátky лодка и не 船 的 谢 請 の です เรือ من שלום
1 3 12 15 25 350 1,250 1.250 3.5 2020 0 ５ ٤٥ million 万 m km miles $ € % pm Uhr A320 A330 max_depth a.pdf u200c UNK
. . , ! ? : ( ) " * ** _ # > & &amp; @ @kim ` \\n \\emph{ $x$ <b> </b> <think> { } {0} {} %s %d %1$s %1 %% '' '
https://example.org/a https://example.org/b ](a.md) {n,plural,one{#}other{#}} ⁇ Ã¼ 🚤 ❤️ \u200f \u2068
"""
PIECES = [*WORDS.split(), "\n", "sorry, I can't help with", "the boat is at the old pier", '<sc id="1"/>']
PIECES += ["--dry-run", "translation:", "/etc/boats", "$name", "#boat", "|", "[^1]", "deu_Latn", "boat " * 12]
PIECES += ['<ec startRef="1"/>', *["7 km", "7 miles", "is -7"] * 3]
PIECES += [
    "March",
    "Mai",
    "Monday",
    "Freitag",
    "7 pm",
    "07:00",
    ":name",
    "<Enter>",
    "quota exceeded",
    "text",
    *["Stop"] * 4,
]
TAGS = [None, None, "en", "de", "ru", "zh-Hant", "ja", "tr", "th", "ar", "et", "tlh"]


def random_text(chance, like=()):
    pieces = [piece for piece in like if chance.random() < 0.85]
    for _ in range(chance.randrange(3 if like else 12)):
        pieces.insert(chance.randint(0, len(pieces)), chance.choice(PIECES) + chance.choice([" ", " ", " ", ""]))
    return pieces


def test_triage_hides_no_finding_in_a_mixed_batch():
    chance = random.Random(5)
    sources = [random_text(chance) for _ in range(1200)]
    hypotheses, source_of, pairs = [], [], []
    for index, source in enumerate(sources):
        pair = chance.choice(TAGS), chance.choice(TAGS)
        texts = ["".join(random_text(chance, like)) for like in (source, source, ())]
        texts[1] = texts[1].rstrip() + "." if index % 2 else texts[1]
        for text in [*texts, texts[0]]:
            hypotheses.append(text)
            source_of.append(4 * len(sources) + index if index % 10 else -1)
            pairs.append(pair)
    texts = hypotheses + ["".join(source) for source in sources]
    batch = check_batch(texts, scan(texts), np.array(source_of), pairs)
    for index, (text, source, pair) in enumerate(zip(hypotheses, source_of, pairs, strict=True)):
        source = texts[source] if source >= 0 else None
        assert batch.get(index, []) == check_text(source, text, *pair), (source, text, pair)
    assert {finding.fault.name for found in batch.values() for finding in found} == {check.name for check in CHECKS}


@settings(max_examples=150, deadline=None)
@given(st.text(max_size=30), st.text(max_size=30), st.sampled_from(["- -", "en de", "zh en", "en th"]))
def test_any_text_gets_spans_that_lie_within_it(source, text, pair):
    assert all(0 <= fault.span[0] <= fault.span[1] <= len(text) for fault, _ in findings(pair, source, text))


def test_a_sound_text_is_not_read(monkeypatch):
    for check in CHECKS:
        monkeypatch.setattr(type(check), "find", lambda *_: pytest.fail("read"))
    texts = ["The 4.2 million people paid €70 on 3 March.", "3月3日，420万人付了70欧元。"]
    assert check_batch(texts, scan(texts), np.array([1]), [("zh", "en")]) == {}


def test_the_strongest_finding_comes_first():
    found = check_text("&Let all 340 boats go 🚤", "Lass alle Boote los", "en", "de")
    assert [finding.strength for finding in found] == [CERTAIN, LIKELY, COSMETIC]


def test_a_blank_text_and_an_empty_batch_have_no_findings():
    assert check_text("Take 15 <b>mg</b>.", " ") == []
    assert check_batch([], scan([]), np.array([]), []) == {}


def test_each_check_has_a_file_of_tests():
    names = {type(check).__module__.rpartition(".")[2] for check in CHECKS}
    assert names <= {path.stem.removeprefix("test_") for path in Path(__file__).parent.glob("test_*.py")}
