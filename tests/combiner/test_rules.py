"""Each rule keeps out a damaged text, which the decoder offers as soon as that one rule is switched off."""

from typing import NamedTuple

import pytest

from syscomb import Options, Segment
from syscomb.combiner.analysis import Analyser
from syscomb.combiner.rules.switches import RULE_NAMES
from syscomb.combiner.search.paths import SearchPlan
from syscomb.core.profile import Engine, Profile, Weights


class Damage(NamedTuple):
    outputs: list[str]
    text: str
    mode: str = "word"
    first_weight: float = 1.0


DAMAGE = {
    "moved_words": Damage(
        ["Mondays, the ferry is late, they say.", "The ferry is late, they say, each Monday."],
        "Mondays, the ferry is late, they say, each Monday.",
    ),
    "moved_meaning": Damage(
        ["Loudly, the keeper rang the bell, they say.", "The keeper rang the bell, they say, noisily."],
        "Loudly, the keeper rang the bell, they say, noisily.",
    ),
    "clauses": Damage(
        ["Dann gebe ich zwei Löffel Zucker hinzu.", "Dann muss ich zwei Löffel Zucker einrühren."],
        "Dann gebe ich zwei Löffel Zucker einrühren.",
    ),
    "nesting": Damage(
        ["Bring a coat (it rains often, they say).", "Bring a coat: it rains often, they say."],
        "Bring a coat (it rains often, they say.",
    ),
    "lone_token": Damage(
        ["If rain falls, stay at home.", "Remain indoors, when showers start."],
        "If rain falls, when showers start.",
    ),
    "address": Damage(
        ["Öffnen Sie das Fenster, danach gehen Sie kurz hinaus.", "Öffne dein Fenster, danach lauf kurz hinaus."],
        "Öffnen Sie das Fenster, danach lauf kurz hinaus.",
    ),
    "quote_style": Damage(
        ['"Stay ashore today. Waves will rise."', "“Keep inland today. Storms are coming.”"],
        '"Stay ashore today. Storms are coming.”',
        "sentence",
    ),
    "sentence_mode": Damage(
        ["The lock opened at dawn, and barges queued.", "The gate opened at dawn, and boats queued."],
        "The lock opened at dawn, and boats queued.",
        "sentence",
    ),
    "word_counts": Damage(
        ["In Bergen it rains. There the ferries stop.", "Bergen it rains. There the ferries stop in."],
        "In Bergen it rains. There the ferries stop in.",
    ),
    "short": Damage(
        ["The keeper came home. He has shut the gate.", "Keeper came home. He is to shut the gate."],
        "Keeper came home. He has shut the gate.",
    ),
    "thin": Damage(
        [
            "Old grey harbour masters waved. It was to have been moored.",
            "Aged white port captains waved. It was to have been moored.",
            "As for that he waved. Small red car ferries lay moored.",
            "As for that he waved. Little crimson fishing boats sat moored.",
        ],
        "As for that he waved. It was to have been moored.",
    ),
    "doubled_phrase": Damage(
        [
            "This time the gate stays shut, they say, for some time.",
            "This year the gate stays shut, they say, this time.",
        ],
        "This time the gate stays shut, they say, this time.",
    ),
    "agreement": Damage(
        ["Я пришла домой, а потом уснула.", "Я пришел домой, а потом уснул."],
        "Я пришла домой, а потом уснул.",
    ),
    "mixed_address": Damage(
        [
            "Bitte öffnen Sie das Fenster. Ein dicker Brief ist da. Das Fach bleibt voll.",
            "Bitte öffnen Sie das Fenster. Ein langer Brief ist da. Das Fach bleibt leer.",
            "Man öffne das Fenster. Der neue Code ist da. Der Zugang bleibt frei.",
            "Man kippe das Fenster. Der neue Code ist da. Der Zugang bleibt offen.",
            "Mach auf das Fenster. Die kurze Zahl ist da. Dein Konto bleibt aktiv.",
            "Zieh auf das Fenster. Die erste Zahl ist da. Dein Konto bleibt aktiv.",
        ],
        "Bitte öffnen Sie das Fenster. Der neue Code ist da. Dein Konto bleibt aktiv.",
    ),
    "omission": Damage(
        [
            "Guests borrow this rowing boat, and return it tomorow.",
            "Visitors borrow this boat, and return it tomorrow.",
            "Guests borrow this boat, and return it today.",
            "Lodgers borrow this boat, and return it tomorrow.",
        ],
        "Guests borrow this boat, and return it tomorrow.",
        first_weight=1.6,
    ),
    "negation_vote": Damage(
        ["Guests may swim in the lake.", "Bathing there isn't allowed for visitors.", "No lodger can enter the water."],
        "Guests may swim in the lake.",
    ),
    "number_vote": Damage(
        ["The ferry takes 15 cars.", "The ferry takes 12 cars.", "The ferry takes twelve cars."],
        "The ferry takes 15 cars.",
    ),
    "content_vote": Damage(
        [
            "The courier the parcel today.",
            "The courier brought the parcel today.",
            "The courier left the parcel today.",
        ],
        "The courier the parcel today.",
    ),
}


def offered(damage, rules_off):
    """Every text that could win, also under weights that reward damage."""
    names = [str(number) for number in range(len(damage.outputs))]
    engines = dict.fromkeys(names, Engine()) | {"0": Engine(agreement=(damage.first_weight,) * 4)}
    segment = Segment(dict(zip(names, damage.outputs, strict=True)), options=Options(mode=damage.mode))
    texts = set()
    for weights in Weights(), Weights(words=-4, splices=1), Weights(words=3, splices=1):
        analyser = Analyser(Profile(engines=engines, weights=weights)).without(rules_off)
        aligned = analyser.align([segment], "best")
        texts |= {path.text for path in analyser.write(aligned, analyser.search(aligned, SearchPlan(100, True, 100)))}
    return texts


@pytest.mark.parametrize("rule", RULE_NAMES)
def test_only_this_rule_keeps_the_damaged_text_out(rule):
    damage = DAMAGE[rule]
    assert damage.text not in offered(damage, ())
    assert damage.text in offered(damage, {rule})


def test_function_words_that_frame_a_sentence_depend_on_each_other_across_commas():
    outputs = [
        "The port requires that ferries, barges and yachts should wait.",
        "The port requires ferries, barges and yachts to wait.",
    ]
    damage = Damage(outputs, "The port requires ferries, barges and yachts should wait.")
    assert offered(damage, ()) == set(outputs)
    assert damage.text in offered(damage, {"clauses"})
